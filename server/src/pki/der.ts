// Cuts DER into its elements. Go compares names and keys byte for byte, and the X.509 library hands out only re-encoded copies;
// it also takes milliseconds for each certificate, which dates and key pairs can do without.

export interface Element {
  readonly tag: number;
  /** With the tag and length. */
  readonly whole: Buffer;
  readonly content: Buffer;
}

export const SEQUENCE = 0x30;
const UTC_TIME = 0x17;
const TIME = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)?(Z|[-+]\d{4})$/;

/** The element at the start of some bytes, if its length is spelt the shortest way and fits. */
export function firstElement(bytes: Buffer): Element | undefined {
  const [tag, lengthByte] = bytes;
  if (tag === undefined || lengthByte === undefined) return undefined;
  const width = lengthByte < 0x80 ? 0 : lengthByte - 0x80;
  const start = 2 + width;
  if (lengthByte === 0x80 || width > 4 || start > bytes.length) return undefined;
  const length = width === 0 ? lengthByte : bytes.readUIntBE(2, width);
  if ((width > 0 && (length < 0x80 || bytes[2] === 0)) || start + length > bytes.length) return undefined;
  return { tag, whole: bytes.subarray(0, start + length), content: bytes.subarray(start, start + length) };
}

/** What a constructed element holds, up to the first that is broken. */
export function membersOf(element: Element | undefined): Element[] {
  const members: Element[] = [];
  let rest = element?.content ?? Buffer.alloc(0);
  for (let member = firstElement(rest); member; member = firstElement(rest)) {
    members.push(member);
    rest = rest.subarray(member.whole.length);
  }
  return members;
}

/** The dotted form of an OBJECT IDENTIFIER. */
export function oidOf({ content }: Element): string {
  const arcs: number[] = [];
  let arc = 0;
  for (const byte of content) {
    arc = arc * 128 + (byte & 0x7f);
    if (byte >= 0x80) continue;
    if (arcs.length === 0) {
      // The first number holds two arcs, of which the first is 0, 1 or 2.
      const top = Math.min(2, Math.floor(arc / 40));
      arcs.push(top, arc - 40 * top);
    } else {
      arcs.push(arc);
    }
    arc = 0;
  }
  return arcs.join('.');
}

/** A UTCTime or GeneralizedTime in milliseconds since 1970; NaN if it is neither. */
export function timeOf(element: Element | undefined): number {
  const text = element?.content.toString('latin1') ?? '';
  const century = text < '50' ? '20' : '19';
  const [, year, month, day, hour, minute, second = '00', zone] =
    TIME.exec(element?.tag === UTC_TIME ? century + text : text) ?? [];
  return zone === undefined ? NaN : Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}${zone}`);
}
