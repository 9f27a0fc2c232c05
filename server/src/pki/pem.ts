// PEM as Go's encoding/pem reads it: whatever is not a sound block is skipped in silence.
import { decodeBase64 } from '../values/base64';

export interface PemBlock {
  /** Such as `CERTIFICATE`. */
  readonly label: string;
  readonly hasHeaders: boolean;
  readonly bytes: Buffer;
  /** From the BEGIN line to the end of the END line, without its line break. */
  readonly start: number;
  readonly end: number;
}

export const BEGIN = '-----BEGIN ';
const END = '-----END ';
const DASHES = '-----';

export function readPem(text: string): PemBlock[] {
  const blocks: PemBlock[] = [];
  let open: { label: string; start: number; lines: string[] } | undefined;
  let start = 0;
  for (const written of text.split('\n')) {
    const line = trimmed(written, start + written.length < text.length);
    if (line.startsWith(END)) {
      const body = open && line === END + open.label + DASHES ? bodyOf(open.lines) : undefined;
      if (open && body) blocks.push({ label: open.label, ...body, start: open.start, end: start + line.length });
      open = undefined;
    } else if (written.includes(BEGIN)) {
      const isSound = line.lastIndexOf(BEGIN) === 0 && line.endsWith(DASHES);
      open = isSound ? { label: line.slice(BEGIN.length, -DASHES.length), start, lines: [] } : undefined;
    } else {
      open?.lines.push(line);
    }
    start += written.length + 1;
  }
  return blocks;
}

export function writePem(label: string, bytes: Buffer): string {
  const lines = bytes.toString('base64').match(/.{1,64}/g) ?? [];
  return [BEGIN + label + DASHES, ...lines, END + label + DASHES, ''].join('\n');
}

export function isKeyLabel(label: string): boolean {
  return label === 'PRIVATE KEY' || label.endsWith(' PRIVATE KEY');
}

function bodyOf(lines: readonly string[]): { hasHeaders: boolean; bytes: Buffer } | undefined {
  const headerCount = lines.length === 0 ? 0 : lines.findIndex((line) => !line.includes(':'));
  const bytes = headerCount < 0 ? undefined : decodeBase64(lines.slice(headerCount).join('').replace(/[ \t]/g, ''));
  return bytes && { hasHeaders: headerCount > 0, bytes };
}

function trimmed(line: string, hasLineBreak: boolean): string {
  let end = hasLineBreak && line.endsWith('\r') ? line.length - 1 : line.length;
  while (line[end - 1] === ' ' || line[end - 1] === '\t') end--;
  return line.slice(0, end);
}
