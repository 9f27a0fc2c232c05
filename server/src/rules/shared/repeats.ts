/** Each item whose key an earlier one has, with the first of those. An item without a key repeats nothing. */
export function repeatsIn<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): [repeat: Item, first: Item][] {
  const firsts = new Map<unknown, Item>();
  const repeats: [Item, Item][] = [];
  for (const item of items) {
    const key = keyOf(item);
    const first = firsts.get(key);
    if (first !== undefined) repeats.push([item, first]);
    else if (key !== undefined) firsts.set(key, item);
  }
  return repeats;
}
