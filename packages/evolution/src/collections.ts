export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

export function countOf<Item>(items: Iterable<Item>, test: (item: Item) => boolean): number {
  let count = 0;
  for (const item of items) if (test(item)) count++;
  return count;
}
