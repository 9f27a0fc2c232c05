// Cuts DER into its elements. Go compares names and keys byte for byte, and the X.509 library hands out only re-encoded copies.

export interface Element {
  readonly tag: number;
  /** With the tag and length. */
  readonly whole: Buffer;
  readonly content: Buffer;
}

export const SEQUENCE = 0x30;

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
