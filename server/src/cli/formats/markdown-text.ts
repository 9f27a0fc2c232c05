// Markdown in which users' text stays text. Code hosts turn more into links than Markdown does, but nothing within code.
import { printable } from '../../text/wording';

/** GitHub refuses a comment of more than 65,536 characters. */
const LONGEST_COMMENT = 60_000;
/** A quoted value; or a word that could be taken for a mention, an issue, an address, an emoji or a formula. */
const AS_CODE = /("(?:[^"\\]|\\.)*"|[^\s"]*(?:[@$]|[#!]\d|:\/\/|www\.|:\w+:)[^\s"]*)/;
/** What opens an inline element, or at the start of a paragraph, a block. */
const MARKUP = /[\\`*_[\]<>&~|]|(?<=^\s*)[#+=-]|(?<=^\s*\d+)[.)]/g;

export function prose(text: string): string {
  // A backtick of one span must not touch the next.
  const parts = text
    .split(AS_CODE)
    .map((part, index) => (index % 2 === 1 ? codeSpan(part) : printable(part).replace(MARKUP, '\\$&')));
  return parts.map((part, index) => (part === '' && index > 0 && index < parts.length - 1 ? ' ' : part)).join('');
}

export function codeSpan(text: string): string {
  const [fence, padding] = [fenceFor(text, 1), /^[` ]|[` ]$/.test(text) ? ' ' : ''];
  return `${fence}${padding}${printable(text)}${padding}${fence}`;
}

export function codeBlock(lines: readonly string[], language = ''): string {
  const text = lines.map((line) => printable(line.replaceAll('\t', ' '))).join('\n');
  return `${fenceFor(text, 3)}${language}\n${text}\n${fenceFor(text, 3)}`;
}

/** A heading and as many whole blocks as fit. */
export function withinCommentLimit(
  heading: string,
  blocks: readonly string[],
  leftOut: (count: number) => string,
): string {
  let room = LONGEST_COMMENT - heading.length;
  const shown = blocks.filter((block) => (room -= block.length + 2) >= 0);
  return `${[heading, ...shown, ...(shown.length < blocks.length ? [leftOut(blocks.length - shown.length)] : [])].join('\n\n')}\n`;
}

function fenceFor(text: string, shortest: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), shortest));
}
