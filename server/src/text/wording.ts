// Helpers for messages.
import { REDACTED, redactText, shownText } from './redactor';
import type { Node } from './tree';

const LONGEST_QUOTE = 80;
/** Pasted along with a name, these make it look like the right one. */
const INVISIBLE = /[\u00a0\u00ad\u200b\u200c\u2060\ufeff]/g;

/** A value as a message may show it. Use this for every value of the user's: it hides secrets. */
export function show(node: Node): string {
  if (node.kind !== 'scalar') return node.kind === 'map' ? 'a mapping' : 'a list';
  if (node.isNull) return 'an empty value';
  const text = shownText(node);
  if (text === REDACTED) return 'the value';
  return node.type === 'string' || node.isUnknown ? quote(text) : text;
}

/** A name in quotes, on one line and cut to a readable length. */
export function quote(name: string): string {
  // Once it is cut, a credential may no longer be told by its form.
  const text = name.length > LONGEST_QUOTE ? redactText(name) : name;
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE - 1)}…` : text).replace(
    INVISIBLE,
    escaped,
  );
}

/** `a, b or c`. */
export function listed(words: readonly string[], conjunction: 'and' | 'or' = 'and', limit = 12): string {
  const shown = words.length > limit ? [...words.slice(0, limit - 1), `${words.length - limit + 1} more`] : words;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

/** A sentence to append, or nothing. */
export function didYouMean(meant: string | undefined): string {
  return meant ? ` Did you mean ${quote(meant)}?` : '';
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** Spells out control and direction characters, which could otherwise steer a terminal or hide text. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, escaped);
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Text that Markdown shows as it is. */
export function escapeMarkdown(text: string): string {
  return printable(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** What was thrown, as a message or a log may show it. */
export function messageOf(error: unknown): string {
  return redactText(error instanceof Error ? error.message : String(error));
}
