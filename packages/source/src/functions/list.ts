import { bodyStartOf } from "../identity/body.js";
import { fingerprintOf } from "../identity/tokens.js";
import { lineOf, parse, ts } from "../syntax.js";
import { boundName, isFailureListener, registeredName, type FileNames } from "./naming.js";
import { storedName } from "./stored.js";

export interface SourceFunction {
  /** For an unnamed function, the symbol of the nearest named one around it, or "". */
  symbol: string;
  /** `bound` to a variable or property, `registered` under a string, `stored` for later calls, or `unnamed`. */
  naming: "bound" | "registered" | "stored" | "unnamed";
  line: number;
  /** Offsets into the text. `start` is unique within a file. */
  start: number;
  bodyStart: number;
  end: number;
  /** The `start` of the function around it. */
  parent?: number;
  /** It changes with the signature or the body, and not with the name or the formatting. */
  fingerprint: string;
}

export function listFunctions(path: string, text: string): SourceFunction[] {
  const file = parse(path, text);
  const { nodes, names } = scan(file);
  const listed = new Map<ts.Node, SourceFunction>();
  const listeners = new Set<ts.Node>();
  for (const node of nodes) {
    const outer = ts.findAncestor(node.parent, (it) => listed.has(it));
    const parent = outer && listed.get(outer);
    if ((outer && listeners.has(outer)) || isFailureListener(node, names)) listeners.add(node);
    const [naming, symbol] = nameOf(node, parent?.symbol, names);
    listed.set(node, {
      symbol,
      naming: listeners.has(node) ? "unnamed" : naming,
      line: lineOf(node.name ?? node, file),
      start: node.getStart(file),
      bodyStart: bodyStartOf(node, file),
      end: node.end,
      ...(parent && { parent: parent.start }),
      fingerprint: fingerprintOf(text.slice(node.name?.end ?? node.getStart(file), node.end)),
    });
  }
  return [...listed.values()];
}

export function functionNodes(file: ts.SourceFile): ts.FunctionLikeDeclaration[] {
  return scan(file).nodes;
}

function nameOf(
  node: ts.FunctionLikeDeclaration,
  owner: string | undefined,
  names: FileNames,
): [SourceFunction["naming"], string] {
  const bound = boundName(node);
  if (bound !== undefined) return ["bound", bound];
  const registered = registeredName(node, names);
  if (registered !== undefined) return ["registered", registered];
  const stored = storedName(node, owner, names);
  return stored === undefined ? ["unnamed", owner ?? ""] : ["stored", stored];
}

/** One walk in source order, without recursion: generated code can nest very deep. */
function scan(file: ts.SourceFile): { nodes: ts.FunctionLikeDeclaration[]; names: FileNames } {
  const nodes: ts.FunctionLikeDeclaration[] = [];
  const names = { uses: new Map<string, ts.Identifier[]>(), constants: new Map<string, string>() };
  const pending: ts.Node[] = [file];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (ts.isIdentifier(node)) {
      if (!names.uses.get(node.text)?.push(node)) names.uses.set(node.text, [node]);
      continue;
    }
    if (ts.isFunctionLike(node) && "body" in node && node.body)
      nodes.push(node as ts.FunctionLikeDeclaration);
    if (ts.isVariableDeclaration(node) && ts.isIdentifier(node.name) && node.initializer) {
      if (ts.isStringLiteralLike(node.initializer))
        names.constants.set(node.name.text, node.initializer.text);
    }
    const children: ts.Node[] = [];
    node.forEachChild((child) => void children.push(child));
    for (const child of children.reverse()) pending.push(child);
  }
  return { nodes, names };
}
