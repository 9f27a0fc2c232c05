// Host patterns such as `web[01:20].example.com:2222`.

export type Expansion =
  | { readonly names: readonly string[]; readonly port: number | undefined }
  | { readonly fault: string }
  | { readonly isTooMany: true };

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LONGEST_RANGED_PATTERN = 1000;

interface Range {
  readonly count: number;
  at(index: number): string;
}

/** Gives up before making more than `limit` names. */
export function expandHostPattern(pattern: string, limit: number): Expansion {
  if (!/[:[]/.test(pattern)) return { names: [pattern], port: undefined };
  if (pattern.length > LONGEST_RANGED_PATTERN) return { isTooMany: true };
  const { host, port } = splitPort(pattern);
  const [head, ...rest] = host.split(/\[([^[\]]*)\]/) as [string, ...string[]];
  let names = [head];
  for (let i = 0; i < rest.length; i += 2) {
    const range = parseRange(rest[i]!);
    if (typeof range === 'string') return { fault: range };
    if (Math.max(names.length, 1) * range.count > limit) return { isTooMany: true };
    names = names.flatMap((name) =>
      Array.from({ length: range.count }, (_, index) => name + range.at(index) + rest[i + 1]!),
    );
  }
  return names[0]?.includes('[') ? { fault: 'A host range must end with "]"' } : { names, port };
}

/** Ansible takes a port only from something that looks like a name or an address. */
function splitPort(pattern: string): { host: string; port: number | undefined } {
  const [, before = '', digits] = /^(.+):(\d+)$/.exec(pattern) ?? [];
  const bracketed = /^\[(.+)\]$/.exec(before)?.[1];
  const host = bracketed ?? before;
  const example = host.replace(/\[(\w+:\w+)(:\d+)?\]/g, '0');
  const takesPort = isName(example) || (bracketed !== undefined && isIpv6(example));
  return takesPort ? { host, port: Number(digits) } : { host: pattern, port: undefined };
}

const isName = (text: string) =>
  text.split('.').every((label) => /^[\p{L}\d_][\p{L}\d_-]*$/u.test(label) && !/[_-]$/.test(label));
const isIpv6 = (text: string) => /^[\da-f:.]+$/i.test(text) && /::|(:.*){7}/.test(text);

function parseRange(text: string): Range | string {
  const [first, last, stride = '1', excess] = text.split(':');
  const begin = first || '0';
  if (last === undefined || excess !== undefined)
    return 'A host range needs two bounds (host range must be begin:end or begin:end:step)';
  if (last === '') return 'A host range needs an end (host range must specify end value)';
  const width = /^0./.test(begin) ? begin.length : 0;
  if (width > 0 && width !== last.length) {
    return 'A padded range needs bounds of one length (host range must specify equal-length begin and end formats)';
  }
  if (!/^0*[1-9]\d*$/.test(stride)) return 'The step of a host range must be a positive number';
  const step = Number(stride);
  const isAlphabetic = LETTERS.includes(begin) && LETTERS.includes(last);
  if (!isAlphabetic && !/^\d+$/.test(begin + last)) {
    return 'The bounds of a host range must be two numbers or two letters (invalid literal for int())';
  }
  const [from, to] = isAlphabetic ? [LETTERS.indexOf(begin), LETTERS.indexOf(last)] : [Number(begin), Number(last)];
  if (isAlphabetic && from > to) return 'A host range cannot run backwards (host range must have begin <= end)';
  return {
    count: Number.isSafeInteger(from + to) ? Math.max(0, Math.floor((to - from) / step) + 1) : Infinity,
    at: (index) => (isAlphabetic ? LETTERS[from + index * step]! : String(from + index * step).padStart(width, '0')),
  };
}
