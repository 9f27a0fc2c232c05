// Keys and kinds repeat endlessly. V8's own copy of a string compares by identity, and takes no further memory.

const SLOTS = 4096;
const recent = Array.from({ length: SLOTS }, () => '');

export function interned(text: string, start = 0, end = text.length): string {
  const length = end - start;
  const slot = (length * 961 + text.charCodeAt(start) * 131 + text.charCodeAt(end - 1) * 31 + text.charCodeAt(start + (length >> 1)) * 7) & (SLOTS - 1);
  const known = recent[slot]!;
  if (known.length === length && text.startsWith(known, start)) return known;
  // A property's name is always that copy.
  const holder = Object.create(null) as Record<string, true>;
  holder[text.slice(start, end)] = true;
  return (recent[slot] = Object.keys(holder)[0]!);
}
