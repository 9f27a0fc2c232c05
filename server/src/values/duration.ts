const SECONDS: Readonly<Record<string, number>> = {
  ns: 1e-9,
  us: 1e-6,
  µs: 1e-6,
  μs: 1e-6,
  ms: 1e-3,
  s: 1,
  m: 60,
  h: 3600,
};
const PART = /(\d+(?:\.\d*)?|\.\d+)(ns|[uµμm]s|[smh])/gy;
const LONGEST = 2 ** 63 / 1e9;

/** The seconds in a duration such as `1h30m`, as Go's `time.ParseDuration` reads it; undefined for what it refuses, such as `90d`. */
export function parseDuration(text: string): number | undefined {
  const unsigned = text.replace(/^[-+]/, '');
  if (unsigned === '0') return 0;
  let [seconds, length] = [0, 0];
  for (const [part, amount, unit] of unsigned.matchAll(PART)) {
    seconds += Number(amount) * SECONDS[unit!]!;
    length += part.length;
  }
  if (length === 0 || length < unsigned.length || seconds > LONGEST) return undefined;
  return text.startsWith('-') ? -seconds : seconds;
}

/** `90d` or `1y` as the hours that Go can read. */
export function inHours(text: string): string | undefined {
  const [, amount, unit] = /^(\d{1,5}) ?([dwy])$/.exec(text) ?? [];
  return amount === undefined ? undefined : `${Number(amount) * 24 * (unit === 'y' ? 365 : unit === 'w' ? 7 : 1)}h`;
}
