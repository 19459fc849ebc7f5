import { expect, test } from "vitest";
import { classify } from "../tasks/classify.js";
import { findTaskPatterns } from "./tasks.js";

const CHAINS = ["shell shell read read", "read shell read read shell read", "shell read shell"];

function patternsOf(requests, chains = CHAINS) {
  const tasks = requests.map((request, id) => {
    const chain = chains[id % chains.length].split(" ");
    return { ...classify(request, chain, undefined), id, at: 0, chain, success: true, rounds: 1 };
  });
  return findTaskPatterns(tasks, 3).map(({ intent, domain, count }) => `${count} ${intent}/${domain}`);
}

test.each([
  ["review/code", "帮我分析一下这个项目", "看看这个仓库的结构", "分析下 shop 的代码"],
  ["look-up/code", "分析一下 openclaw", "这个项目是做什么的", "研究一下那个工程"],
  ["review/code", "幫我分析這個專案", "檢查一下程式", "分析 web-shop 項目"],
  ["review/code", "このプロジェクトを分析して", "リポジトリの構成を調べてください", "コードを説明して"],
  ["review/code", "Analyse /srv/web/api, the project", "分析这个项目", "Проанализируй проект"],
  ["review/system", "Analyse le projet", "Peux-tu regarder ce dépôt ?", "Examine le dossier"],
  ["other/code", "Analysiere das Projekt", "Schau dir den Code an", "Was macht dieses Programm?"],
  ["other/system", "이 프로젝트를 분석해 줘", "저장소 구조를 살펴봐 줄래?", "코드를 분석해 주세요"],
  ["other/system", "Analiza el proyecto", "¿Puedes revisar el repositorio?", "วิเคราะห์โปรเจกต์นี้"],
])("a pattern %s comes of %s, %s and %s", (topic, ...requests) => {
  expect(patternsOf(requests)).toEqual([`3 ${topic}`]);
});

test("tasks whose words or tools disagree stay apart", () => {
  expect(patternsOf(["Fix the test", "Delete the file", "Check the disk"])).toEqual([]);
  expect(patternsOf(["分析这个项目", "删除这个项目", "部署这个项目"])).toEqual([]);
  expect(patternsOf(["分析这个项目", "分析数据库", "分析邮件"])).toEqual([]);
  expect(patternsOf(["Analiza esto", "Analiza eso", "Analiza aquello"], ["shell", "mail", "price"])).toEqual(
    [],
  );
  expect(patternsOf(["Check the disk", "Check the disk", "Hola"], ["shell"])).toEqual([]);
});

test.each([
  ["Lisbon", "getWeather", "planning"],
  ["Lisbon", "send_email read", "messages"],
  ["Lisbon", "bash", "system"],
  ["Lisbon", "frobnicate", "other"],
  ["The price in Lisbon", "getWeather", "commerce"],
])("%s with %s is about %s", (request, tools, domain) => {
  expect(classify(request, tools.split(" "), undefined).domain).toBe(domain);
});
