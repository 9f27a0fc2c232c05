// Constraints on IP addresses and ranges. Older fields took leading zeros and host bits until 1.36; newer ones want the canonical spelling.
import { onFirstUse } from '../../../libraries';
import { nameOf } from '../../../schema/walk';
import {
  contains,
  formatAddress,
  formatCidr,
  hasHostBits,
  networkOf,
  parseAddress,
  parseCidr,
  unmapped,
  type Address,
  type Cidr,
} from '../../../values/addresses';
import { since } from './conditions';
import { all, type Constraint } from './spec';
import { must } from './values';

const SLOPPY = { leadingZeros: true };
const SPECIAL_RANGES = ['0.0.0.0/32', '127.0.0.0/8', '169.254.0.0/16', '224.0.0.0/24', '::/127', 'fe80::/10'];
const specialRanges = onFirstUse(() => SPECIAL_RANGES.map((range) => parseCidr(range)!));

export function readAddress(text: string | undefined): Address | undefined {
  const address = text === undefined ? undefined : parseAddress(text, SLOPPY);
  return address && unmapped(address);
}

export const readCidr = (text: string | undefined): Cidr | undefined =>
  text === undefined ? undefined : parseCidr(text, SLOPPY);

const STRICT_SINCE = '1.36';

/** It passes over what is no address at all. */
export const strictAddress = since(
  STRICT_SINCE,
  must(
    'have no leading zeros, and not be an IPv4-mapped IPv6 address',
    (text) => !readAddress(text) || parseAddress(text)?.family === readAddress(text)!.family,
    { mend: (text) => canonical(text)! },
  ),
);

/** It passes over what is no range at all. */
export const strictCidr = since(
  STRICT_SINCE,
  must(
    'not have bits set beyond the prefix length, nor leading zeros',
    (text) => {
      const range = /\/0\d/.test(text) ? undefined : parseCidr(text.trim());
      return range ? !hasHostBits(range) : !readCidr(text.trim());
    },
    { mend: (text) => formatCidr(networkOf(readCidr(text.trim())!)) },
  ),
);

const anyAddress = must('be a valid IP address', (text) => readAddress(text) !== undefined, {
  mend: (text) => text.trim().replace(/\/(32|128)$/, ''),
});

/** Some fields take a range with spaces around it. */
export const anyCidr = ({ isPadded = false } = {}): Constraint =>
  must('be a valid CIDR such as 10.0.0.0/8', (text) => readCidr(isPadded ? text.trim() : text) !== undefined, {
    mend: (text) => `${text}/${text.includes(':') ? 128 : 32}`,
  });

export const ipAddress = all(anyAddress, strictAddress);
export const cidr = all(anyCidr(), strictCidr);

export const routableAddress = all(
  ipAddress,
  must('not be unspecified, in the loopback range or link-local', (text) => !isSpecial(readAddress(text))),
);

function isSpecial(address: Address | undefined): boolean {
  if (!address) return false;
  const isLinkLocalMulticast = address.family === 6 && ((address.value >> 112n) & 0xff0fn) === 0xff02n;
  return isLinkLocalMulticast || specialRanges().some((range) => contains(range, address));
}

export const canonicalAddress = must('be an IP address in canonical form', (text) => canonical(text) === text, {
  mend: (text) => canonical(text) ?? text,
});

function canonical(text: string): string | undefined {
  const address = readAddress(text);
  return address && formatAddress(address);
}

export const canonicalCidr = must(
  'be a CIDR in canonical form, with no bits set beyond the prefix length',
  (text) => {
    const range = parseCidr(text);
    return range !== undefined && !hasHostBits(range) && formatCidr(range) === text;
  },
  {
    mend: (text) => {
      const range = readCidr(text);
      return range ? formatCidr(networkOf(range)) : text;
    },
  },
);

/** A list of addresses or ranges, for one stack or both. */
export const onePerFamily: Constraint = (site, validator) => {
  const families = site.node.items.flatMap(({ string }) => (readAddress(string) ?? readCidr(string))?.family ?? []);
  if (new Set(families).size < families.length)
    validator.refuse('value', site, `${nameOf(site)} may specify no more than one item for each IP family`);
};
