export interface Identity {
  file: string;
  symbol: string;
  fingerprint: string;
}

/**
 * Pairs each declaration after a patch with the one it was before, across moves and renames. What has
 * no partner was added. Each old declaration is used once, so a copy counts as added.
 *
 * @param renames Files that moved: new path to old path.
 */
export function matchDeclarations<Before extends Identity, After extends Identity>(
  before: Iterable<Before>,
  after: Iterable<After>,
  renames: ReadonlyMap<string, string> = new Map(),
): Map<After, Before> {
  const oldOnes = new Set(before);
  const newOnes = new Set(after);
  const pairs = new Map<After, Before>();
  // From the surest likeness to the weakest.
  const keys: ((it: Identity, file: string) => string)[] = [
    (it, file) => `${file}\0${it.symbol}\0${it.fingerprint}`,
    (it, file) => `${file}\0${it.symbol}`,
    (it) => `${it.symbol}\0${it.fingerprint}`,
    (it, file) => `${file}\0${it.fingerprint}`,
    (it) => it.fingerprint,
    (it) => it.symbol,
  ];
  for (const keyOf of keys) {
    const candidates = new Map<string, Before[]>();
    for (const old of oldOnes) {
      const key = keyOf(old, old.file);
      if (!candidates.get(key)?.push(old)) candidates.set(key, [old]);
    }
    for (const now of newOnes) {
      const old = candidates.get(keyOf(now, renames.get(now.file) ?? now.file))?.shift();
      if (!old) continue;
      pairs.set(now, old);
      oldOnes.delete(old);
      newOnes.delete(now);
    }
  }
  return pairs;
}
