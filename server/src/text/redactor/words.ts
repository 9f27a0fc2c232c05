// Which stretches of a text to hide, with no help from a tree.
import { CREDENTIALS, isEvident, looksRandom, publicParts } from './forms';
import { Level, levelOfName, mentionsSecret } from './places';

export type Stretch = readonly [start: number, end: number];

const NAME_AND_SIGN =
  /(?<![\w./-])([\w./-]{1,100})\\?["']?[ \t]{0,20}(?:=>?|:(?!\/\/))[ \t]*|((?<!\S)--?[\w.-]{1,100}|^[a-z]{1,30}_\w{1,70})[ \t]+(?!-)/gm;
/** After a colon a value runs to the end of its line; after `=` or an option, to the next of those. */
const VALUE_AFTER_COLON = /"(?:[^"\\\n]|\\.)*"(?=[\s,}\]]|$)|[^\r\n]*/y;
const VALUE_AFTER_EQUALS =
  /"(?:[^"\\\n]|\\.)*"(?!\S)|'[^'\n]*'(?!\S)|[^\r\n]*?(?=[ \t]+(?:--[a-z]|[\w.-]+=[^\s=])|[\r\n]|$)/y;
const NO_SECRET = /^["']?(true|false|yes|no|null|~|[|>][+-]?|[{[]|\{\}|\[\])?["']?,?$/i;
const WORD = /[^\s"'`,()[\]{}<>]+/g;
const KEY_IN_WORD = /^-{0,2}[A-Za-z_][\w./-]*(?:=(?!=|$)|:$)/;
const KEY_OF_LINE = /^[\s{,-]*(?:export )?(["']?)([\w./-]+)\1[ \t]*(?::(?=\s|$)|=(?![=\s]*$))/;

/** What is hidden wherever it stands. The other functions leave that out. */
export function credentialsIn(text: string): Stretch[] {
  return CREDENTIALS.flatMap((form) => [...text.matchAll(form)].map(stretchOf));
}

/** Most values are a few such words, none of them long enough to look random. */
const SHORT_WORDS = /^(?:[A-Za-z\d]{0,7}[./"'-]){0,20}[A-Za-z\d]{0,7}$/;

export function hiddenIn(text: string, level: Level): Stretch[] {
  if (level <= Level.Ordinary && SHORT_WORDS.test(text)) return [];
  const doubtful: Stretch[] =
    level === Level.Secret ? [[0, text.length]] : [...assignedSecrets(text), ...doubtfulWords(text, level)];
  return doubtful.length === 0 ? doubtful : without(doubtful, publicParts(text).map(stretchOf));
}

/** For lines of keys and values that cannot be parsed, or that stand inside a string. */
export function hiddenInLines(text: string, isSecret = mentionsSecret(text)): Stretch[] {
  if (!isSecret) return hiddenIn(text, Level.FreeForm);
  const values = [...text.matchAll(/.+/g)].flatMap(({ 0: line, index }): Stretch[] => {
    const [lead = '', , key = ''] = KEY_OF_LINE.exec(line) ?? [];
    if (/^(---|[\s{}[\],]*|\s*(apiVersion|kind): [\w./]+\s*)$/.test(line)) return [];
    return [[index + (looksRandom(key) ? 0 : lead.length), index + line.length]];
  });
  return [...hiddenIn(text, Level.Name), ...without(values, publicParts(text).map(stretchOf))];
}

/** Values that follow a secret's name, as in `PASSWORD=x`, `"token": "x"` and `--password x`. */
function assignedSecrets(text: string): Stretch[] {
  const found: Stretch[] = [];
  for (const { 0: lead, 1: name, 2: option, index } of text.matchAll(NAME_AND_SIGN)) {
    if (index < (found.at(-1)?.[1] ?? 0) || levelOfName(name ?? option!) !== Level.Secret) continue;
    const form = lead.includes(':') ? VALUE_AFTER_COLON : VALUE_AFTER_EQUALS;
    const start = (form.lastIndex = index + lead.length);
    const [value] = form.exec(text)!;
    if (!NO_SECRET.test(value.trim())) found.push([start, start + value.length]);
  }
  return found;
}

function doubtfulWords(text: string, level: Level): Stretch[] {
  if (level === Level.Name) return [];
  const found: Stretch[] = [];
  let isNamed = false;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const end = index + word.length;
    const isKey = /^["']?[ \t]*(:|=[ \t])/.test(text.slice(end, end + 20));
    const lead = isKey ? word : (KEY_IN_WORD.exec(word)?.[0] ?? '');
    const key = looksRandom(lead) ? '' : lead;
    const value = word.slice(key.length);
    if (key !== '') isNamed = levelOfName(key) === Level.Name;
    if (value === '') {
      isNamed &&= !/^[ \t]*\r?\n/.test(text.slice(end, end + 20));
      continue;
    }
    if (!isNamed && (level === Level.FreeForm ? !isEvident(value) : looksRandom(value)))
      found.push([end - value.length, end]);
    isNamed = false;
  }
  return found;
}

function stretchOf({ 0: text, index }: RegExpExecArray): Stretch {
  return [index, index + text.length];
}

function without(stretches: Stretch[], gaps: Stretch[]): Stretch[] {
  if (gaps.length === 0) return stretches;
  gaps.sort(([a], [b]) => a - b);
  return stretches.flatMap(([start, end]) => {
    const parts: Stretch[] = [];
    for (const [from, to] of gaps) {
      if (to <= start || from >= end) continue;
      if (from > start) parts.push([start, from]);
      start = to;
    }
    return start < end ? [...parts, [start, end] as const] : parts;
  });
}

/** The text with each stretch, or run of stretches that overlap, replaced. */
export function replaced(text: string, stretches: readonly Stretch[], replace: (hidden: string) => string): string {
  const runs: [number, number][] = [];
  for (const [start, end] of stretches.toSorted(([a], [b]) => a - b)) {
    const last = runs.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else runs.push([start, end]);
  }
  const parts = runs.map(([start, end], i) => {
    const hidden = text.slice(start, end);
    // Quotes and blanks around a variable or a certificate give nothing away.
    return (
      text.slice(runs[i - 1]?.[1] ?? 0, start) + (/^[\s"']*$|^\s*[|>][+-]?\s+$/.test(hidden) ? hidden : replace(hidden))
    );
  });
  return parts.join('') + text.slice(runs.at(-1)?.[1] ?? 0);
}
