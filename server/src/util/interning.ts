// Keys and kinds repeat endlessly. V8's own copy of a string compares by identity, and takes no further memory.

const SLOTS = 4096;
/** So many strings with one hash are kept side by side. */
const WAYS = 4;
const recent = Array.from({ length: SLOTS + WAYS }, () => '');

export function interned(text: string, start = 0, end = text.length): string {
  const length = end - start;
  if (length === 0) return '';
  const first =
    (length * 961 +
      text.charCodeAt(start) * 131 +
      text.charCodeAt(end - 1) * 31 +
      text.charCodeAt(start + (length >> 1)) * 7) %
    SLOTS;
  for (let slot = first; slot < first + WAYS; slot++) {
    const known = recent[slot]!;
    if (known.length === length && text.startsWith(known, start)) return known;
  }
  recent.copyWithin(first + 1, first, first + WAYS - 1);
  // A property's name is always that copy.
  const holder = Object.create(null) as Record<string, true>;
  holder[text.slice(start, end)] = true;
  return (recent[first] = Object.keys(holder)[0]!);
}
