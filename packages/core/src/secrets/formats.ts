/**
 * One kind of credential. Hiding too much costs little and a false rejection costs a lot, so masking uses
 * a loose pattern and the patch check a strict one.
 */
interface SecretFormat {
  /** Matches the whole of anything that may be one. */
  loose: RegExp;
  /** By the kind that a finding names. Absent where secretlint's preset, which the check also runs, suffices. */
  strict?: Record<string, RegExp>;
}

/** Tells a token from an identifier with the same prefix, such as `npm_config_user_agent`. */
const NOT_WORDS = String.raw`(?=[\w-]{0,60}[A-Z\d]|[a-z]{20})`;
const prefixed = ({ source }: RegExp): RegExp => new RegExp(String.raw`(?:${source})${NOT_WORDS}[\w-]{20,}`);

const FORMATS: readonly SecretFormat[] = [
  {
    loose: prefixed(/sk-/),
    strict: {
      AnthropicKey: /sk-ant-[a-z]{3,5}\d\d-[\w-]{40,200}/,
      OpenAIKey: /sk-(?:(?:proj|svcacct|admin)-[\w-]{40,200}|[A-Za-z\d]{48})/,
      OpenRouterKey: /sk-or-v1-[\da-f]{64}/,
    },
  },
  { loose: /(?:AIza|ya29\.)[\w-]{30,}/, strict: { GoogleKey: /AIza[\w-]{35}/ } },
  { loose: prefixed(/gsk_/), strict: { GroqKey: /gsk_[A-Za-z\d]{52}/ } },
  { loose: prefixed(/xai-/), strict: { XaiKey: /xai-[A-Za-z\d]{80}/ } },
  { loose: prefixed(/hf_/), strict: { HuggingFaceToken: /hf_[A-Za-z\d]{34}/ } },
  { loose: prefixed(/glpat-/), strict: { GitLabToken: /glpat-[\w-]{20,200}/ } },
  { loose: /(?:[sr]k_(?:live|test)|whsec)_\w{16,}/, strict: { StripeKey: /[sr]k_live_[A-Za-z\d]{24,200}/ } },
  {
    loose: /discord(?:app)?\.com\/api\/webhooks\/[\w/-]{20,}/,
    strict: { DiscordWebhook: /discord(?:app)?\.com\/api\/webhooks\/\d{17,20}\/[\w-]{60,80}/ },
  },
  { loose: /(?:bot)?\d{8,10}:AA[\w-]{30,}/, strict: { TelegramBotToken: /\d{8,10}:AA[\w-]{33}/ } },
  // GitHub, npm, PyPI, Shopify and Linear.
  { loose: prefixed(/gh[pousr]_|github_pat_|npm_|pypi-|shp(?:at|ss|ca|pa)_|lin_api_/) },
  // Slack.
  { loose: /(?:xox[abeoprs]|xapp)-[\w-]{10,}|hooks\.slack\.com\/services\/[\w/]{20,}/ },
  // The id of an AWS key.
  { loose: /(?:A3T[A-Z\d]|A[KS]IA|A[GIN]PA|AIDA|AROA|ANVA)[A-Z\d]{16}/ },
  // Facebook, whose page tokens are credentials and no cursors.
  { loose: /EAA[A-Za-z\d]{90,}/ },
  // SendGrid.
  { loose: /SG\.[\w-]{16,}\.[\w-]{16,}/ },
  // A 1Password service account.
  { loose: /ops_ey[A-Za-z\d+/=]{100,}/ },
  // A JSON Web Token.
  { loose: /eyJ(?<=(?:^|[^\w-]|\\[nrt])eyJ)[\w-]{8,2000}\.eyJ[\w-]{8,8000}\.[\w-]*/ },
];

const STRICT_TOKENS = FORMATS.flatMap(({ strict = {} }) => Object.entries(strict));

/** What masking hides. It includes the strict patterns, so that nothing is reported and yet shown. */
export const ANY_TOKEN = new RegExp(
  [...FORMATS.map(({ loose }) => loose), ...STRICT_TOKENS.map(([, pattern]) => pattern)]
    .map(({ source }) => source)
    .join("|"),
);

const KEY_HEADER = "-----BEGIN ?[A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----";

/** A private key spans lines. The groups of `loose` are its header, its body and the start of its footer. */
export const PRIVATE_KEY = {
  loose: new RegExp(`(${KEY_HEADER})((?:[^-]|-(?!----)){1,12000})(-----END)?`, "g"),
  strict: new RegExp(
    String.raw`${KEY_HEADER}(?:\s|\\[rn]|[A-Z][\w-]{1,20}: [\w ,.-]{1,80}){1,20}[\w+/]{40}[\w+/=\s\\]{0,10000}`,
  ),
};

/** Where a credential stands in some text. */
export interface SecretMatch {
  /** Such as `GitLabToken`. */
  kind: string;
  offset: number;
  value: string;
}

/** A real key is random, while one typed as an illustration repeats a few characters. */
const MIN_DISTINCT_CHARACTERS = 16;

const STRICT_PATTERNS = [...STRICT_TOKENS, ["PrivateKey", PRIVATE_KEY.strict] as const].map(
  ([kind, { source }]) => [kind, new RegExp(String.raw`${source}(?![A-Za-z\d])`, "g")] as const,
);

/** The credentials that have one of the strict formats. */
export function findKnownSecrets(text: string): SecretMatch[] {
  return STRICT_PATTERNS.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)]
      .map(({ 0: value, index: offset }) => ({ kind, offset, value }))
      .filter(({ offset }) => startsWord(text, offset))
      .filter(({ value }) => new Set(value.slice(8)).size >= MIN_DISTINCT_CHARACTERS),
  );
}

/**
 * A token may follow an escaped line break, as it does inside JSON. This is not a lookbehind in the
 * patterns, since that would keep V8 from skipping ahead to each prefix.
 */
function startsWord(text: string, offset: number): boolean {
  return /(^|[^A-Za-z\d]|\\n)$/.test(text.slice(Math.max(0, offset - 2), offset));
}
