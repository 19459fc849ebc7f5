import { decodeText, enforceLimit, GateError, SIGNERS_PATH } from "#core";
import { isKeyType, parsePublicKey, type PublicKey } from "./wire.js";

export interface Signer extends PublicKey, Limits {
  principal: string;
  line: number;
}

interface Limits {
  /** OpenSSH's pattern list; the key may sign for anything without one. */
  namespaces?: string;
  validAfter?: Date;
  validBefore?: Date;
}

const FORMAT = 'Write each line as: name [valid-before="YYYYMMDDZ"] key-type base64-key';

/**
 * Reads OpenSSH's allowed_signers format, strictly. OpenSSH skips a line that it cannot read, takes a
 * BOM for part of a name, reads dates in local time, and lets a second line undo a key's expiry.
 */
export function parseSigners(content: Uint8Array | string, file: string = SIGNERS_PATH): Signer[] {
  enforceLimit("policySize", Buffer.byteLength(content), file);
  const text = decodeText(typeof content === "string" ? Buffer.from(content) : content);
  const signers: Signer[] = [];
  for (const [index, row] of text.split(/\r*\n/).entries()) {
    const refuse: Refuse = (cause, remedy = FORMAT) => {
      throw new GateError(`${file}:${index + 1}: ${cause}`, remedy);
    };
    const trimmed = row.replace(/^[ \t]+/, "").replace(/\r$/, "");
    // What follows a lone CR or a bidirectional mark is not what a reviewer sees.
    const [invisible] = /(?!\t)[\p{Cc}\ufeff\u2028-\u202e\u2066-\u2069]/u.exec(trimmed) ?? [];
    if (invisible !== undefined) {
      const code = invisible.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
      refuse(
        `the line holds an invisible character, U+${code}.`,
        invisible === "\r" ? "Save the file with LF or CRLF at the end of each line." : "Delete it.",
      );
    }
    if (trimmed === "" || trimmed.startsWith("#")) continue;
    const signer = { ...parseLine(trimmed, refuse), line: index + 1 };
    const duplicate = signers.find(({ publicKey }) => publicKey === signer.publicKey);
    if (duplicate && limitsOf(duplicate) !== limitsOf(signer)) {
      refuse(`line ${duplicate.line} lists the same key with other limits.`, "Keep one line for each key.");
    }
    signers.push(signer);
  }
  return signers;
}

type Refuse = (cause: string, remedy?: string) => never;

const limitsOf = (it: Limits): string => JSON.stringify([it.namespaces, it.validAfter, it.validBefore]);

function parseLine(line: string, refuse: Refuse): Omit<Signer, "line"> {
  const [, name = "", second = "", rest = ""] =
    /^("[^"]+"|[^\s"]+)[ \t]+((?:"[^"]*"|[^\s"])+)(?:[ \t]+(.*))?$/.exec(line) ?? [];
  if (isKeyType(name)) refuse("the key has no name before it.");
  const hasOptions = !isKeyType(second);
  if (hasOptions && /(^|,)cert-authority(,|$)/i.test(second)) {
    refuse("cert-authority would admit any bot that holds a certificate.", "List each person's own key.");
  }
  const key = parsePublicKey(hasOptions ? rest : `${second} ${rest}`);
  if (!key) return refuse("the line holds no valid Ed25519, ECDSA, RSA or FIDO public key.");
  return { principal: name.replaceAll('"', ""), ...key, ...(hasOptions ? parseLimits(second, refuse) : {}) };
}

function parseLimits(options: string, refuse: Refuse): Limits {
  const values = new Map<string, string>();
  for (const option of options.split(/,(?=(?:[^"]*"[^"]*")*[^"]*$)/)) {
    const [, name, value] = /^(namespaces|valid-after|valid-before)="([^"]+)"$/i.exec(option) ?? [];
    if (!name || !value) return refuse(`the option ${option} is unknown, or its value is not in quotes.`);
    if (values.has(name.toLowerCase())) refuse(`the option ${name} appears twice.`);
    values.set(name.toLowerCase(), value);
  }
  const [validAfter, validBefore] = ["valid-after", "valid-before"].map((name) => {
    const value = values.get(name);
    return value === undefined
      ? undefined
      : (parseTime(value) ?? refuse(`${name}="${value}" is not a date.`));
  });
  if (validAfter && validBefore && validBefore <= validAfter) refuse("the key expires before it is valid.");
  return { namespaces: values.get("namespaces"), validAfter, validBefore };
}

/** YYYYMMDD[HHMM[SS]][Z], always in UTC, so that every verifier agrees. */
function parseTime(value: string): Date | undefined {
  const parts = /^(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?(?:Z|UTC)?$/i.exec(value);
  if (!parts) return undefined;
  const [, year, month, day, hour = "00", minute = "00", second = "00"] = parts;
  const iso = `${year}-${month}-${day}T${hour}:${minute}:${second}.000Z`;
  const time = new Date(iso);
  return time.toJSON() === iso ? time : undefined;
}

/** Why a listed key may not sign in this namespace now, if it may not. */
export function restriction(
  { namespaces, validAfter, validBefore }: Signer,
  namespace: string,
  now: Date,
): { reason: "expired" | "not-yet-valid" | "wrong-namespace"; detail: string } | undefined {
  if (validBefore && now > validBefore) {
    return { reason: "expired", detail: `expired on ${validBefore.toISOString().slice(0, 10)}` };
  }
  if (validAfter && now < validAfter) {
    return { reason: "not-yet-valid", detail: `is not valid until ${validAfter.toISOString()}` };
  }
  if (namespaces === undefined || listAllows(namespaces, namespace)) return undefined;
  return { reason: "wrong-namespace", detail: `is limited to "${namespaces}", without "${namespace}"` };
}

function listAllows(list: string, word: string): boolean {
  const matching = list.split(",").filter((pattern) => {
    const literal = pattern.replace(/^!/, "").replace(/[^\w*?]/g, "\\$&");
    return new RegExp(`^${literal.replace(/\*+/g, ".*").replaceAll("?", ".")}$`).test(word);
  });
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith("!"));
}
