import type { Secret } from "./scanner.js";

/** Formats that secretlint's preset lacks, or knows only at one exact length. */
const FORMATS = Object.entries({
  AnthropicKey: /sk-ant-[a-z]{3,5}\d\d-[\w-]{40,200}/,
  OpenAIKey: /sk-(?:(?:proj|svcacct|admin)-[\w-]{40,200}|[A-Za-z\d]{48})/,
  OpenRouterKey: /sk-or-v1-[\da-f]{64}/,
  GoogleKey: /AIza[\w-]{35}/,
  GroqKey: /gsk_[A-Za-z\d]{52}/,
  XaiKey: /xai-[A-Za-z\d]{80}/,
  HuggingFaceToken: /hf_[A-Za-z\d]{34}/,
  GitLabToken: /glpat-[\w-]{20,200}/,
  StripeKey: /[sr]k_live_[A-Za-z\d]{24,200}/,
  DiscordWebhook: /discord(?:app)?\.com\/api\/webhooks\/\d{17,20}\/[\w-]{60,80}/,
  TelegramBotToken: /\d{8,10}:AA[\w-]{33}/,
  PrivateKey:
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn]|[A-Z][\w-]{1,20}: [\w ,.-]{1,80}){1,20}[\w+/]{40}[\w+/=\s\\]{0,10000}/,
}).map(([kind, { source }]) => ({
  kind,
  pattern: new RegExp(`${source}(?![A-Za-z\\d])`, "g"),
}));

/** A real key is random, and one typed as an illustration uses few characters. */
const LEAST_VARIETY = 16;

export function findProviderKeys(text: string): Secret[] {
  return FORMATS.flatMap(({ kind, pattern }) =>
    [...text.matchAll(pattern)]
      .filter(
        ({ 0: value, index }) => startsWord(text, index) && new Set(value.slice(8)).size >= LEAST_VARIETY,
      )
      .map(({ 0: value, index }) => ({ kind, tool: "key formats", offset: index, value })),
  );
}

/** Not a lookbehind, which would keep the engine from skipping ahead to each prefix. */
function startsWord(text: string, offset: number): boolean {
  return /(^|[^A-Za-z\d]|\\n)$/.test(text.slice(Math.max(0, offset - 2), offset));
}
