/** Seeded choices, so that a failure can be repeated. */
export function dice(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) >>> 0 || 1;
  const fraction = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(fraction() * limit);
  return { below, chance: (probability) => fraction() < probability, pick: (items) => items[below(items.length)] };
}
