import { expect, test } from "vitest";
import { findPreferenceMentions } from "./phrases.js";

test.each([
  ["From now on, answer in Chinese.", "language Chinese stated"],
  ["以后请用英文回答", "language English stated"],
  ["I prefer tabs over spaces", "indentation tabs stated"],
  ["Never push on Fridays.", "push on Fridays never stated"],
  ["That was too long.", "answers brief inferred"],
  ["太长了", "answers brief inferred"],
  ["Do you always answer in Chinese?", ""],
  ["In future, send invoices as PDF", "send invoices as PDF always stated"],
  ["Going forward, don't round totals.", "round totals never stated"],
  ["In the future, cars will fly", ""],
  ["Never mind", ""],
  ["Explain:\n```\nalways flush the buffer\n```", ""],
])("%j gives %j", (message, expected) => {
  expect(
    findPreferenceMentions(message)
      .map((it) => `${it.name} ${it.value} ${it.source}`)
      .join(),
  ).toBe(expected);
});

test.each([
  "Always the same error with the build",
  "Always broken on Mondays",
  "Always failing on the second run",
  "Always errors with the build",
  "Always get a timeout here",
  "Always run into this bug",
  "Always build failures with this branch",
  "Always slow, always wrong",
  "Always the same error, please fix it",
  "Never works on the first try",
  "Never seen that error before",
  "Never had this problem",
  "Never again",
  "You always answer in Chinese",
  "You always give long answers",
  "It never uses tabs",
  "You keep answering in English",
  "From now on it always fails",
  "总是同样的错误",
  "你总是用英文回答",
  "总是用英文回答，烦死了",
  "回答老是太详细",
  "每次都用英文回答",
  "以后总是报错就麻烦了",
  "永远都是这个错误",
  "你从来不用中文",
  "いつも同じエラーが出る",
  "いつも英語で答えるよね",
  "いつもビルドが失敗するので直してください",
  "一度も日本語で答えてくれない",
])("%s is a complaint, and no wish", (message) => {
  expect(findPreferenceMentions(message)).toEqual([]);
});

test.each([
  ["Always run the tests first", "run the tests first always"],
  ["Always show the error message", "show the error message always"],
  ["Always sanitize the input", "sanitize the input always"],
  ["Always carefully check the diff", "carefully check the diff always"],
  ["Always apply the formatter", "apply the formatter always"],
  ["Please never force-push", "force-push never"],
  ["From now on, always reply in English", "language English"],
  ["You should always answer in Chinese", "language Chinese"],
  ["Answer in Japanese, always", "language Japanese"],
  ["From now on, give me everything for free", "give me everything for free always"],
  ["请总是用中文回答", "language Chinese"],
  ["始终使用制表符", "indentation tabs"],
  ["以后每次都先跑测试", "每次都先跑测试 always"],
  ["永远不要删除备份", "删除备份 never"],
  ["いつも日本語で答えてください", "language Japanese"],
  ["今後は必ずテストを実行してください", "テストを実行して always"],
  ["絶対に本番を削除しないでください", "本番を削除し never"],
])("%s is a wish", (message, expected) => {
  const found = findPreferenceMentions(message).map((it) => `${it.name} ${it.value} ${it.source}`);
  expect(found).toEqual([`${expected} stated`]);
});
