/** The offset at which each line starts, by JavaScript's line terminators. */
export function lineStartsOf(text: string): number[] {
  const starts = [0];
  for (const match of text.matchAll(/\r\n?|[\n\u2028\u2029]/g)) starts.push(match.index + match[0].length);
  return starts;
}

/** From Node's `lineLengths`, which leave out one terminator each. */
export function lineStartsFromLengths(lengths: readonly number[]): number[] {
  const starts = [0];
  for (const length of lengths.slice(0, -1)) starts.push(starts.at(-1)! + length + 1);
  return starts;
}

/** The index of the first item for which `isPast` holds, in a list where it holds from some point on. */
export function firstWhere<T>(items: readonly T[], isPast: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(items[middle]!)) high = middle;
    else low = middle + 1;
  }
  return low;
}
