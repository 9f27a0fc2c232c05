// The names in a certificate's subjectAltName and nameConstraints extensions.
import { formatAddress, parseAddress, unmapped } from '../values/addresses';
import { firstElement, membersOf, type Element } from './der';

export interface GeneralName {
  /** `other` is any form that Go does not understand. */
  readonly type: 'dns' | 'ip' | 'email' | 'uri' | 'other';
  readonly text: string;
  /** For an IP constraint, the address and then its mask. */
  readonly bytes: Buffer;
}

export interface NameConstraints {
  readonly permitted: readonly GeneralName[];
  readonly excluded: readonly GeneralName[];
}

const TYPES: Readonly<Record<number, GeneralName['type']>> = { 0x81: 'email', 0x82: 'dns', 0x86: 'uri', 0x87: 'ip' };
const PERMITTED = 0xa0;
const EXCLUDED = 0xa1;

export function readAltNames(extension: Buffer): GeneralName[] {
  return membersOf(firstElement(extension)).map(generalName);
}

export function readNameConstraints(extension: Buffer): NameConstraints {
  const lists = membersOf(firstElement(extension));
  const namesIn = (tag: number) => {
    const subtrees = membersOf(lists.find((list) => list.tag === tag));
    return subtrees.flatMap((subtree) => membersOf(subtree)[0] ?? []).map(generalName);
  };
  return { permitted: namesIn(PERMITTED), excluded: namesIn(EXCLUDED) };
}

/** One spelling for each address, or undefined if the text is none. An IPv4 address within IPv6 counts as itself. */
export function canonicalIp(text: string): string | undefined {
  const address = parseAddress(text.replace(/^\[(.*)\]$/, '$1'));
  return address && formatAddress(unmapped(address));
}

function generalName({ tag, content: bytes }: Element): GeneralName {
  const type = TYPES[tag] ?? 'other';
  if (type !== 'ip') return { type, text: bytes.toString('latin1'), bytes };
  const text = bytes.length === 16 ? canonicalIp(bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:')) : undefined;
  return { type, text: text ?? bytes.join('.'), bytes };
}
