// Recognises the usual ways in which PEM gets mangled on its way into YAML, and undoes them.
import { decodeBase64 } from '../values/base64';
import { isCertificate, parseCertificate } from './certificate';
import { firstElement, membersOf, SEQUENCE } from './der';
import { publicHalfOf } from './keys';
import { BEGIN, readPem, writePem } from './pem';
import type { Encoding } from './value';

export type Mangling =
  | 'not-encoded'
  | 'sloppy-base64'
  | 'needlessly-encoded'
  | 'bare-der'
  | 'bare-body'
  | 'byte-order-mark'
  | 'escaped-line-breaks'
  | 'joined'
  | 'folded'
  | 'indented'
  | 'foreign-label';

export interface Repair {
  /** The outermost thing that is wrong. */
  readonly mangling: Mangling;
  /** The PEM text that was meant. */
  readonly pem: string;
}

const MAX_ENCODINGS = 3;
// No greedy loop may run over a whole value: in a long-lived process V8 stops optimising them, and their stack overflows.
const LOOSE_BLOCK = /-----BEGIN ([A-Z\d ]{1,40})-----([A-Za-z\d+/=\s\\]*?)-----END \1-----/g;
const FOREIGN_LABEL = /^(TRUSTED|X509) CERTIFICATE$/;
const BYTE_ORDER_MARK = /\ufeff|\xef\xbb\xbf/g;
const ESCAPED_LINE_BREAK = /(\\r)?\\n/g;
const DER_START = String.fromCharCode(SEQUENCE);
const SHORTEST_DER = 48;

/** Undefined if Go reads all that the value holds, or if what was meant cannot be told. */
export function repairOf(written: string, encoding: Encoding): Repair | undefined {
  if (encoding === 'pem') {
    const repair = repairText(written, MAX_ENCODINGS);
    return repair?.mangling === 'needlessly-encoded'
      ? { ...repair, pem: Buffer.from(repair.pem, 'latin1').toString() }
      : repair;
  }
  const decoded = decodeBase64(written)?.toString('latin1');
  if (decoded !== undefined) return repairText(decoded, MAX_ENCODINGS);
  const isText = written.includes(BEGIN);
  const meant = isText ? Buffer.from(written) : decodeSloppyBase64(written);
  const pem = soundPem(meant?.toString('latin1'), MAX_ENCODINGS);
  return pem === undefined ? undefined : { mangling: isText ? 'not-encoded' : 'sloppy-base64', pem };
}

/** Whether text that is no sound base64 is a certificate or key that `certificate/encoding` reports and mends. */
export function isMisencodedPem(written: string): boolean {
  return decodeBase64(written) === undefined && repairOf(written, 'base64') !== undefined;
}

function repairText(text: string, encodingsLeft: number): Repair | undefined {
  if (text.includes(BEGIN)) {
    // Mending one block can lay open another that was mangled in two ways.
    const repair = repairLayout(text);
    return repair && { ...repair, pem: repairLayout(repair.pem)?.pem ?? repair.pem };
  }
  const armoured = armour(text);
  if (armoured !== undefined) return { mangling: 'bare-der', pem: armoured };
  if (encodingsLeft <= 0 || text.length < SHORTEST_DER) return undefined;
  const inner = decodeSloppyBase64(text)?.toString('latin1');
  const pem = soundPem(inner, encodingsLeft - 1);
  return pem ? { mangling: inner?.startsWith(DER_START) ? 'bare-body' : 'needlessly-encoded', pem } : undefined;
}

function soundPem(text: string | undefined, encodingsLeft: number): string | undefined {
  if (text === undefined) return undefined;
  return repairText(text, encodingsLeft)?.pem ?? (readPem(text).length > 0 ? text : undefined);
}

/** Rewrites the blocks that Go would skip, and keeps the others and any comments as they are. */
function repairLayout(text: string): Repair | undefined {
  const soundStarts = new Set(readPem(text).flatMap(({ label, start }) => (FOREIGN_LABEL.test(label) ? [] : [start])));
  if (soundStarts.size === text.split(BEGIN).length - 1) return undefined;
  let mangling: Mangling | undefined;
  let pem = '';
  let copied = 0;
  for (const match of text.matchAll(LOOSE_BLOCK)) {
    const [whole, label = '', body = ''] = match;
    const bytes = soundStarts.has(match.index) ? undefined : decodeSloppyBase64(body.replace(ESCAPED_LINE_BREAK, ''));
    const der = bytes && firstElement(bytes);
    if (der?.tag !== SEQUENCE || der.whole.length < SHORTEST_DER) continue;
    // OpenSSL's trust settings follow the certificate, and are all that may be dropped.
    if (der.whole.length !== bytes?.length && !FOREIGN_LABEL.test(label)) continue;
    const end = match.index + whole.length;
    const before = text.slice(Math.max(0, match.index - 5), match.index);
    mangling ??= manglingOf(before, label, body, text.slice(end, end + 5));
    pem += asLines(text.slice(copied, match.index), copied > 0);
    pem += writePem(FOREIGN_LABEL.test(label) ? 'CERTIFICATE' : label, der.whole);
    copied = end;
  }
  return mangling && { mangling, pem: pem + asLines(text.slice(copied), true) };
}

function manglingOf(before: string, label: string, body: string, after: string): Mangling {
  if (body.includes('\\')) return 'escaped-line-breaks';
  if (!/^[ \t]*\r?\n/.test(body) || !body.slice(body.trimEnd().length).includes('\n')) return 'folded';
  if (before.search(BYTE_ORDER_MARK) >= 0) return 'byte-order-mark';
  if (FOREIGN_LABEL.test(label)) return 'foreign-label';
  if (/[ \t]$/.test(before) || /[ \t]$/.test(body)) return 'indented';
  return before.endsWith('-') || /^ *\S/.test(after) ? 'joined' : 'sloppy-base64';
}

/** The text between two blocks, on lines of its own. */
function asLines(between: string, followsBlock: boolean): string {
  const text = between.replace(BYTE_ORDER_MARK, '').replace(ESCAPED_LINE_BREAK, '\n').trimEnd();
  return text === '' ? '' : `${followsBlock ? text.trimStart() : text}\n`;
}

/** PEM for bytes that are one or more certificates, or a private key, in DER. */
function armour(text: string): string | undefined {
  if (text.length < SHORTEST_DER || !text.startsWith(DER_START)) return undefined;
  const content = Buffer.from(text, 'latin1');
  const parts = membersOf({ tag: SEQUENCE, whole: content, content });
  if (parts.reduce((length, { whole }) => length + whole.length, 0) !== content.length) return undefined;
  if (parts.every(({ whole }) => isCertificate(parseCertificate(whole))))
    return parts.map(({ whole }) => writePem('CERTIFICATE', whole)).join('');
  const keyType = parts.length === 1 ? publicHalfOf(content)?.asymmetricKeyType : undefined;
  const isPkcs8 = membersOf(parts[0])[1]?.tag === SEQUENCE;
  return keyType && writePem(isPkcs8 ? 'PRIVATE KEY' : `${keyType.toUpperCase()} PRIVATE KEY`, content);
}

/** What was meant by base64 with spaces, missing padding or the URL alphabet. */
function decodeSloppyBase64(text: string): Buffer | undefined {
  const packed = text.replace(/\s/g, '');
  return /^=|^$|[^\w+/=-]|=[^=]|===/.test(packed) ? undefined : Buffer.from(packed, 'base64');
}
