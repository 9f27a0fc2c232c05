// Bytes to text and back, so that a fixed file keeps its encoding.
import { isUtf8 } from 'node:buffer';

export type Encoding = 'utf8' | 'utf8-bom' | 'utf16le' | 'utf16be' | 'latin1';

export function encodingOf(bytes: Buffer): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe && bytes.length % 2 === 0) return 'utf16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff && bytes.length % 2 === 0) return 'utf16be';
  // Latin-1 keeps every byte of anything else, whatever code page was meant.
  if (!isUtf8(bytes)) return 'latin1';
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 'utf8-bom' : 'utf8';
}

/** UTF-32, or UTF-16 without its mark: kubectl reads neither. Text that starts with an ASCII character has a zero byte early on. */
export function isUnmarkedWide(bytes: Buffer, length: number): boolean {
  return length >= 4 && (bytes[0] === 0 || bytes[1] === 0 || (bytes[2] === 0 && bytes[3] === 0));
}

/** The text without its byte order mark. */
export function decode(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  if (encoding === 'utf16be') return Buffer.from(bytes).swap16().toString('utf16le', 2);
  if (encoding === 'utf8-bom') return bytes.toString('utf8', 3);
  return bytes.toString(encoding, encoding === 'utf16le' ? 2 : 0);
}

export function encode(text: string, encoding: Encoding): Buffer {
  if (encoding === 'utf8' || encoding === 'latin1') return Buffer.from(text, encoding);
  const marked = Buffer.from(`\ufeff${text}`, encoding === 'utf8-bom' ? 'utf8' : 'utf16le');
  return encoding === 'utf16be' ? marked.swap16() : marked;
}
