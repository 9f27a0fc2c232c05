// IPv4 and IPv6 addresses and ranges. Parsing is strict: no spaces, zones, brackets or short forms such as `10.1`.

export type Family = 4 | 6;

export interface Address {
  /** As written: `::ffff:10.0.0.1` is of family 6. See `unmapped`. */
  readonly family: Family;
  readonly value: bigint;
}

/** A range in CIDR notation. `value` is the address as written, with any host bits. */
export interface Cidr extends Address {
  readonly prefix: number;
}

export interface AddressSyntax {
  /** Reads `010.0.0.1` as 10.0.0.1, as Go did before 1.17 and Kubernetes' sloppy parsers still do. */
  readonly leadingZeros?: boolean;
}

const LONGEST_ADDRESS = 128;
const IPV6_GROUPS = 8;

export const bitsOf = (family: Family): number => (family === 4 ? 32 : 128);

export function parseAddress(text: string, syntax: AddressSyntax = {}): Address | undefined {
  if (text.length > LONGEST_ADDRESS) return undefined;
  const family = text.includes(':') ? 6 : 4;
  const value = family === 6 ? parseIpv6(text, syntax) : parseIpv4(text, syntax);
  return value === undefined ? undefined : { family, value };
}

/** The prefix length is required. It may have leading zeros, as Go's `net.ParseCIDR` and Python's `ipaddress` allow. */
export function parseCidr(text: string, syntax: AddressSyntax = {}): Cidr | undefined {
  const slash = text.indexOf('/');
  const digits = text.slice(slash + 1);
  const address = slash > 0 && /^\d+$/.test(digits) ? parseAddress(text.slice(0, slash), syntax) : undefined;
  return address && Number(digits) <= bitsOf(address.family) ? { ...address, prefix: Number(digits) } : undefined;
}

/** How many addresses the range holds. */
export const sizeOf = (range: Cidr): bigint => 1n << BigInt(bitsOf(range.family) - range.prefix);

export const hasHostBits = (range: Cidr): boolean => range.value % sizeOf(range) !== 0n;

/** The range with its host bits cleared; its `value` is the first address. */
export const networkOf = (range: Cidr): Cidr => ({ ...range, value: range.value - (range.value % sizeOf(range)) });

export const lastAddress = (range: Cidr): Address => ({
  family: range.family,
  value: networkOf(range).value + sizeOf(range) - 1n,
});

/** Whether an address, or the whole of another range, lies in a range. Different families never do. */
export function contains(range: Cidr, inner: Address | Cidr): boolean {
  if (range.family !== inner.family || ('prefix' in inner && inner.prefix < range.prefix)) return false;
  return range.value / sizeOf(range) === inner.value / sizeOf(range);
}

export const overlaps = (a: Cidr, b: Cidr): boolean => contains(a, b) || contains(b, a);

/** The IPv4 address behind `::ffff:a.b.c.d`, as Go's `To4` sees it; any other address as it is. */
export function unmapped(address: Address): Address {
  return address.family === 6 && address.value >> 32n === 0xffffn
    ? { family: 4, value: address.value & 0xffffffffn }
    : address;
}

/** The canonical spelling (RFC 5952 for IPv6). */
export function formatAddress({ family, value }: Address): string {
  if (family === 4) return [24n, 16n, 8n, 0n].map((shift) => (value >> shift) & 0xffn).join('.');
  const plain = unmapped({ family, value });
  if (plain.family === 4) return `::ffff:${formatAddress(plain)}`;
  const text = Array.from({ length: IPV6_GROUPS }, (_, i) =>
    ((value >> BigInt(112 - 16 * i)) & 0xffffn).toString(16),
  ).join(':');
  const [longestRun] = [...text.matchAll(/\b0(:0)+\b/g)].sort((a, b) => b[0].length - a[0].length);
  if (!longestRun) return text;
  return `${text.slice(0, Math.max(0, longestRun.index - 1))}::${text.slice(longestRun.index + longestRun[0].length + 1)}`;
}

export const formatCidr = (range: Cidr): string => `${formatAddress(range)}/${range.prefix}`;

function parseIpv4(text: string, { leadingZeros }: AddressSyntax): bigint | undefined {
  const octets = text.split('.');
  const shape = leadingZeros ? /^\d+$/ : /^(0|[1-9]\d*)$/;
  if (octets.length !== 4 || !octets.every((octet) => shape.test(octet) && Number(octet) <= 255)) return undefined;
  return BigInt(octets.reduce((sum, octet) => sum * 256 + Number(octet), 0));
}

function parseIpv6(text: string, syntax: AddressSyntax): bigint | undefined {
  const halves = withoutDottedTail(text, syntax)?.split('::');
  if (!halves || halves.length > 2) return undefined;
  const [head = [], tail = []] = halves.map((half) => (half === '' ? [] : half.split(':')));
  const missing = IPV6_GROUPS - head.length - tail.length;
  if (halves.length === 2 ? missing < 1 : missing !== 0) return undefined;
  const groups = [...head, ...Array<string>(missing).fill('0'), ...tail];
  const shape = syntax.leadingZeros ? /^0*[\da-f]{1,4}$/i : /^[\da-f]{1,4}$/i;
  return groups.every((group) => shape.test(group))
    ? groups.reduce((sum, group) => (sum << 16n) + BigInt(`0x${group}`), 0n)
    : undefined;
}

/** Respells a final `a.b.c.d` as two groups. */
function withoutDottedTail(text: string, syntax: AddressSyntax): string | undefined {
  if (!text.includes('.')) return text;
  const start = text.lastIndexOf(':') + 1;
  const tail = parseIpv4(text.slice(start), syntax);
  return tail === undefined
    ? undefined
    : `${text.slice(0, start)}${(tail >> 16n).toString(16)}:${(tail & 0xffffn).toString(16)}`;
}
