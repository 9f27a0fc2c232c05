// Kubernetes' functions on quantities, addresses, URLs, versions and named formats.
import {
  contains,
  formatAddress,
  formatCidr,
  networkOf,
  parseAddress,
  parseCidr,
  unmapped,
  type Address,
} from '../../values/addresses';
import { parseRequestUri } from '../../values/request-uri';
import { STRING_FORMATS } from '../custom/formats';
import { dns1035Label, dnsLabel, dnsSubdomain, labelValue, qualifiedName, type NameForm } from '../api/names';
import { parseQuantity, UNIT } from '../../values/quantity';
import { FORMAT_NAMES } from './signatures';
import { contentOf, listOf, mapOf, optional, refuse, tagged, type Implementations, type Value } from './values';

const order = <T>(a: T, b: T) => (a < b ? -1n : a > b ? 1n : 0n);

function comparisons<T>(type: string, compare: (a: T, b: T) => bigint): Implementations {
  return {
    [`${type}.compareTo`]: (a: T, b: Value) => compare(a, contentOf(b) as T),
    [`${type}.isLessThan`]: (a: T, b: Value) => compare(a, contentOf(b) as T) < 0n,
    [`${type}.isGreaterThan`]: (a: T, b: Value) => compare(a, contentOf(b) as T) > 0n,
  };
}

const quantityOf = (text: string) => (text === text.trim() ? parseQuantity(text) : undefined);
const amountOf = (other: Value) => (typeof other === 'bigint' ? other * UNIT : (contentOf(other) as bigint));

/** The server also says no to some spellings of a whole amount, such as `1000m`. */
function isInteger(amount: bigint): boolean {
  return amount % UNIT === 0n && amount / UNIT < 2n ** 63n && amount / UNIT >= -(2n ** 63n);
}

const quantities = (): Implementations => ({
  quantity: (text: string) =>
    tagged('Quantity', quantityOf(text) ?? refuse('quantities must match the regular expression')),
  isQuantity: (text: string) => quantityOf(text) !== undefined,
  sign: (quantity: Value) => order(amountOf(quantity), 0n),
  'Quantity.isInteger': isInteger,
  'Quantity.asInteger': (amount: bigint) =>
    isInteger(amount) ? amount / UNIT : refuse('cannot convert value to integer'),
  'Quantity.asApproximateFloat': (amount: bigint) => Number(amount) / Number(UNIT),
  'Quantity.add': (amount: bigint, other: Value) => tagged('Quantity', amount + amountOf(other)),
  'Quantity.sub': (amount: bigint, other: Value) => tagged('Quantity', amount - amountOf(other)),
  ...comparisons<bigint>('Quantity', order),
});

const strict = <T extends Address>(address: T | undefined) =>
  address && unmapped(address).family === address.family ? address : undefined;
const strictCidr = (text: string) => (/\/0\d/.test(text) ? undefined : strict(parseCidr(text)));
const textOf = (value: Value) => (typeof value === 'string' ? value : (contentOf(value) as string));
const addressOf = (value: Value) => strict(parseAddress(textOf(value))) ?? refuse('an IP address cannot be parsed');
const rangeOf = (value: Value) => strictCidr(textOf(value)) ?? refuse('a network address cannot be parsed');
const isIn =
  (...ranges: string[]) =>
  (text: string) =>
    ranges.some((range) => contains(rangeOf(range), addressOf(text)));
const UNSPECIFIED = ['0.0.0.0/32', '::/128'];
const LOOPBACK = ['127.0.0.0/8', '::1/128'];
const LINK_LOCAL = ['169.254.0.0/16', 'fe80::/10'];

const addresses = (): Implementations => ({
  ip: (text: string) => tagged('IP', formatAddress(addressOf(text))),
  isIP: (text: string) => strict(parseAddress(text)) !== undefined,
  'ip.isCanonical': (text: string) => formatAddress(addressOf(text)) === text,
  'IP.family': (text: string) => BigInt(addressOf(text).family),
  'IP.isUnspecified': isIn(...UNSPECIFIED),
  'IP.isLoopback': isIn(...LOOPBACK),
  'IP.isLinkLocalUnicast': isIn(...LINK_LOCAL),
  'IP.isLinkLocalMulticast': (text: string) => /^(224\.0\.0\.|ff.2:)/.test(text),
  'IP.isGlobalUnicast': (text: string) =>
    !isIn(...UNSPECIFIED, ...LOOPBACK, ...LINK_LOCAL, '224.0.0.0/4', 'ff00::/8', '255.255.255.255/32')(text),
  cidr: (text: string) => tagged('CIDR', formatCidr(rangeOf(text))),
  isCIDR: (text: string) => strictCidr(text) !== undefined,
  'CIDR.containsIP': (text: string, other: Value) => contains(rangeOf(text), addressOf(other)),
  'CIDR.containsCIDR': (text: string, other: Value) => contains(rangeOf(text), rangeOf(other)),
  'CIDR.ip': (text: string) => tagged('IP', formatAddress(rangeOf(text))),
  'CIDR.masked': (text: string) => tagged('CIDR', formatCidr(networkOf(rangeOf(text)))),
  'CIDR.prefixLength': (text: string) => BigInt(rangeOf(text).prefix),
});

const partsOf = (text: string) => parseRequestUri(text.replace(/#.*/, '')) ?? refuse('a URL cannot be parsed');

const urls = (): Implementations => ({
  url: (text: string) => (parseRequestUri(text) ? tagged('URL', text) : refuse('a URL cannot be parsed')),
  isURL: (text: string) => parseRequestUri(text) !== undefined,
  'URL.getScheme': (text: string) => partsOf(text).scheme,
  'URL.getHost': (text: string) => partsOf(text).host,
  'URL.getHostname': (text: string) =>
    partsOf(text)
      .host.replace(/:\d*$/, '')
      .replace(/^\[(.*)\]$/, '$1'),
  'URL.getPort': (text: string) => /:(\d*)$/.exec(partsOf(text).host)?.[1] ?? '',
  'URL.getEscapedPath': (text: string) =>
    partsOf(text).path.replace(/[^\w!$%&'()*+,./:;=@[\]~-]+/g, encodeURIComponent),
  'URL.getQuery': (text: string) => {
    const query = new URLSearchParams(partsOf(text).query);
    return mapOf([...query.keys()].map((key) => [key, listOf(query.getAll(key))]));
  },
});

const NUMBER = '(?:0|[1-9]\\d*)';
const PRERELEASE_PART = `(?:${NUMBER}|\\d*[a-zA-Z-][a-zA-Z\\d-]*)`;
const PRERELEASE = `-${PRERELEASE_PART}(?:\\.${PRERELEASE_PART})*`;
const BUILD = '\\+[a-zA-Z\\d-]+(?:\\.[a-zA-Z\\d-]+)*';
const SEMVER = new RegExp(`^(${NUMBER}\\.${NUMBER}\\.${NUMBER}(?:${PRERELEASE})?)(?:${BUILD})?$`);

/** Without its build part, which takes no part in comparisons. */
function parseSemver(text: string, isLoose: boolean): string | undefined {
  const loose = isLoose ? /^v?(\d+)(?:\.(\d+)(?:\.(\d+)(.*))?)?$/.exec(text) : null;
  const full = loose ? [1, 2, 3].map((part) => BigInt(loose[part] ?? 0)).join('.') + (loose[4] ?? '') : text;
  return SEMVER.exec(full)?.[1];
}

function compareSemver(a: string, b: string): bigint {
  const [left, right] = [a, b].map((text) => text.replace('-', '.').split('.')) as [string[], string[]];
  for (let i = 0; i < Math.min(left.length, right.length); i++) {
    const [x, y] = [left[i]!, right[i]!].map((part) => (/^\d+$/.test(part) ? BigInt(part) : part));
    if (x !== y) return typeof x === typeof y ? order(x, y) : typeof x === 'bigint' ? -1n : 1n;
  }
  return left.length === 3 || right.length === 3 ? order(right.length, left.length) : order(left.length, right.length);
}

const versionPart = (index: number) => (text: string) => BigInt(text.split(/[.-]/)[index]!);

const versions = (): Implementations => ({
  semver: (text: string, isLoose = false) =>
    tagged('Semver', parseSemver(text, isLoose) ?? refuse('a semantic version cannot be parsed')),
  isSemver: (text: string, isLoose = false) => parseSemver(text, isLoose) !== undefined,
  'Semver.major': versionPart(0),
  'Semver.minor': versionPart(1),
  'Semver.patch': versionPart(2),
  ...comparisons('Semver', compareSemver),
});

const NAME_FORMS: Readonly<Record<string, NameForm>> = {
  dns1123Label: dnsLabel,
  dns1123Subdomain: dnsSubdomain,
  dns1035Label,
  qualifiedName,
  labelValue,
};

function formatFault(format: string, text: string): string | undefined {
  const form = NAME_FORMS[format.replace(/Prefix$/, '')];
  if (form) return form.fault(format.endsWith('Prefix') ? text.replace(/.-$/, 'a') : text);
  return STRING_FORMATS.get(format)!.test(text) ? undefined : `it is not a valid ${format}`;
}

const formats = (): Implementations => ({
  ...Object.fromEntries(FORMAT_NAMES.map((name) => [`format.${name}`, () => tagged('Format', name)])),
  'format.named': (name: string) => optional(FORMAT_NAMES.includes(name) ? tagged('Format', name) : undefined),
  'Format.validate': (format: string, text: string) => {
    const fault = formatFault(format, text);
    return optional(fault === undefined ? undefined : listOf([fault]));
  },
});

export const domainFunctions = (): Implementations => ({
  ...quantities(),
  ...addresses(),
  ...urls(),
  ...versions(),
  ...formats(),
});
