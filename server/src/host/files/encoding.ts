// Bytes to text and back, so that a fixed file keeps its encoding.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

const MARK = '\ufeff';
const ENCODERS: readonly ((text: string) => Buffer)[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(MARK + text),
  (text) => Buffer.from(MARK + text, 'utf16le'),
  (text) => Buffer.from(MARK + text, 'utf16le').swap16(),
];

/** UTF-8, or the UTF-16 that a byte order mark names, as kubectl reads it. The text has no mark. */
export function decode(bytes: Buffer): string {
  return legacyHookDecode(bytes, 'utf-8');
}

/** The encoder that gives these very bytes back. There is none if decoding lost some, as it does of Latin-1. */
export function encoderOf(bytes: Buffer): ((text: string) => Buffer) | undefined {
  const text = decode(bytes);
  return ENCODERS.find((encode) => encode(text).equals(bytes));
}
