// Turns a capture into a scenario's input and expectations, without I/O.
import { MASK } from "#core";
import { keyNotation } from "../injected/keys.mjs";
import type { ScenarioFile, TerminalStep } from "../scenario/schema.js";
import { beginsCorrection, staysInLine, typedText } from "../scenario/typed-text.js";
import type { Capture, KeyPress, PipeCapture, TerminalCapture } from "./capture.js";
import { wasHidden, type Secrets } from "./secrets.js";
import { GAP, lettersAndDigits, steadyPieces, type Reaction } from "./steady-text.js";

type Script = Pick<ScenarioFile, "stdin" | "steps" | "expect">;

export interface ScriptContext {
  /** Gains those that the capture reveals. */
  secrets: Secrets;
  said: Reaction["said"];
  /** The temporary directory in which the program ran. */
  directory: string;
}

/** A person who stops for this long in the middle of a line may be waiting for the program. */
const PAUSE_MS = 700;
/** Of longer output, expectations are taken from the end. */
const MAX_SEARCHED = 20_000;

/** The result holds no secret. */
export function scriptOf(capture: Capture, context: ScriptContext): Script {
  return capture.kind === "terminal" ? terminalScript(capture, context) : pipeScript(capture, context);
}

function terminalScript(capture: TerminalCapture, context: ScriptContext): Script {
  const { presses, lastScreen, exitCode } = capture;
  for (const screen of new Set([...presses.map((it) => it.screen), lastScreen]))
    context.secrets.findIn(screen);
  const steps: TerminalStep[] = [];
  const earlier: string[] = [];
  let pending: KeyPress[] = [];
  const endStep = (after: string): void => {
    const before = [pending[0]?.screen, pending.at(-1)?.screen].join("\n");
    const screen = expected({ before, after, earlier, typed: textOf(pending) }, context);
    earlier.push(after);
    // With nothing to wait for, the keys go on in the same step.
    if (screen === undefined) return;
    steps.push({ ...(pending.length > 0 && { keys: notationOf(pending) }), expect: { screen } });
    pending = [];
  };
  for (const press of withoutTypedSecrets(capture, context.secrets)) {
    const last = pending.at(-1);
    if (!last || !staysInLine(last.bytes) || press.at - last.at > PAUSE_MS) endStep(press.screen);
    pending.push(press);
  }
  endStep(lastScreen);
  if (pending.length > 0) steps.push({ keys: notationOf(pending) });
  return { steps, ...(exitCode !== undefined && { expect: { exitCode } }) };
}

/** A line that holds a secret is typed afresh, since corrections would leave parts of the secret among its keys. */
function withoutTypedSecrets({ presses, lastScreen }: TerminalCapture, secrets: Secrets): KeyPress[] {
  const lines = linesOf(presses).map(({ keys, end }) => {
    const text = textOf(keys);
    const screens = [...keys.map(({ screen }) => screen), end?.screen ?? lastScreen];
    // A password that was erased is still among the keys, so the line is also judged before each correction.
    const ends = keys.flatMap(({ bytes }, at) => (beginsCorrection(keys[at - 1]?.bytes, bytes) ? at : []));
    const hidden = [...ends, keys.length].flatMap((at) => {
      const draft = textOf(keys.slice(0, at));
      return wasHidden(draft, screens[0]!, screens[at]!) ? draft : [];
    });
    const isHidden = hidden.length > 0 && !areCommands(screens, end);
    if (isHidden) secrets.add(hidden);
    // With its corrections left out, the line may show a secret that was typed and then erased.
    const erased = keys.map(({ bytes }) => typedText([bytes])).join("");
    secrets.findIn([text, erased]);
    return { keys, end, text, erased, isHidden };
  });
  return lines.flatMap(({ keys, end, text, erased, isHidden }) => {
    const masked = isHidden && text !== "" ? MASK : secrets.maskTyped(text);
    const isClean = !isHidden && masked === text && secrets.maskTyped(erased) === erased;
    const kept = isClean ? keys : Array.from(masked, (bytes) => ({ ...keys[0]!, bytes }));
    return end ? [...kept, end] : kept;
  });
}

/** Keys that each change the screen's text, and that no Enter submits, are commands such as `n` for "next". */
function areCommands(screens: readonly string[], end: KeyPress | undefined): boolean {
  const texts = screens.map(lettersAndDigits);
  const changes = texts.slice(1).filter((text, at) => text !== texts[at]).length;
  // The last key may leave the program, and the screen as it was.
  return !/^[\r\n\t]$/.test(end?.bytes ?? "") && changes >= Math.max(2, texts.length - 2);
}

/** The keys of each line, and the key that ended it. */
function linesOf(presses: readonly KeyPress[]): { keys: KeyPress[]; end?: KeyPress }[] {
  const lines: ReturnType<typeof linesOf> = [{ keys: [] }];
  for (const press of presses) {
    if (staysInLine(press.bytes)) lines.at(-1)!.keys.push(press);
    else lines.splice(-1, 1, { ...lines.at(-1)!, end: press }, { keys: [] });
  }
  return lines;
}

function pipeScript({ exchanges, stderr, exitCode }: PipeCapture, context: ScriptContext): Script {
  const stdin = exchanges.map((it) => it.stdin).join("");
  const stdout = exchanges.map((it) => it.stdout).join("");
  context.secrets.findIn([stdin, stdout.slice(-MAX_SEARCHED), stderr.slice(-MAX_SEARCHED)]);
  const from = (after: string): string | string[] | undefined => expected({ before: "", after }, context);
  if (exchanges.filter((it) => it.stdin !== "").length > 1) {
    const steps = exchanges.map((it) => {
      const answer = from(it.stdout);
      return {
        stdin: context.secrets.mask(it.stdin),
        ...(answer !== undefined && { expect: { stdout: answer } }),
      };
    });
    return { steps, expect: { exitCode } };
  }
  const printed = from(stdout);
  const output = printed === undefined ? { stderr: from(stderr) } : { stdout: printed };
  return { ...(stdin !== "" && { stdin: context.secrets.mask(stdin) }), expect: { exitCode, ...output } };
}

function expected(
  reaction: Reaction,
  { secrets, said, directory }: ScriptContext,
): string | string[] | undefined {
  const after = secrets.cutFrom(reaction.after.slice(-MAX_SEARCHED).replaceAll(directory, GAP));
  return oneOrList(steadyPieces({ ...reaction, after, said }));
}

const textOf = (presses: readonly KeyPress[]): string => typedText(presses.map(({ bytes }) => bytes));
const notationOf = (presses: readonly KeyPress[]): string | string[] | undefined =>
  oneOrList(keyNotation(presses.map(({ bytes }) => bytes)));
const oneOrList = (items: string[]): string | string[] | undefined => (items.length > 1 ? items : items[0]);
