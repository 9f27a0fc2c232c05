// The one place that decides what output may show. It fails closed: findings are about ill-formed files, so a value is
// shown only where its place or its form gives reason to think it harmless.
import type { Node } from '../tree';
import { isSound, type YamlDocument } from '../yaml/document';
import { CREDENTIALS, looksRandom, SHORTEST_SECRET } from './forms';
import { Level, levelBelow, levelOf, mentionsSecret } from './places';
import { credentialsIn, hiddenIn, hiddenInLines, replaced, type Stretch } from './words';
import { rememberEach } from '../../util/memo';

export const REDACTED = '[redacted]';
/** Hidden comments and settings hold words that a message has too. */
const PROSE = /^[A-Z]?[a-z .,:/]+$/;
const PLAIN_WORD = /^[A-Z]?[a-z]+$/;

/** A scalar's text as it may be shown. */
export function shownText(node: Node, level = levelOf(node)): string {
  return replaced(node.text, [...credentialsIn(node.text), ...hiddenInScalar(node, node.text, level)], () => REDACTED);
}

/** Whether any part of a value must not be shown. */
export function isSecret(node: Node): boolean {
  return node.kind === 'scalar' ? shownText(node) !== node.text : node.children.some(isSecret);
}

/** Like `toJSON`, with secrets redacted. A value of a built object is judged both there and where it is written. */
export function shownData(node: Node, level = levelOf(node)): unknown {
  const below = (child: Node) => shownData(child, levelBelow(node, level, child));
  if (node.kind === 'list') return node.children.map(below);
  if (node.kind === 'map')
    return Object.fromEntries(node.fields.map((field) => [redactText(field.name), below(field)]));
  const shown = shownText(node, node.parent ? Math.max(level, levelOf(node)) : level);
  return shown === node.text ? node.toJSON() : shown;
}

/** For text from elsewhere, such as a program's error: removes private keys, tokens and passwords in URLs. */
export function redactText(text: string): string {
  return CREDENTIALS.reduce((result, form) => result.replace(form, REDACTED), text);
}

/** What stands before the `=` in a line of an env file. A line that is written in another way has its value there too. */
export function shownEnvName(name: string, line: number): string {
  if (/^(export )?[\w.-]*\s*$/.test(name)) return name;
  return `${/^(export )?[A-Z][A-Z\d_]* |^[\w.-]+: ?/.exec(name)?.[0] ?? ''}[redacted, line ${line}]`;
}

/** How a file is read: as YAML documents, as lines of variables, or not at all, as it is some other program's. */
export type Reading = readonly YamlDocument[] | 'variables' | 'foreign';

/** A file's text with every hidden character turned into `*`. Offsets and lines stay as they are. */
export function maskedText(text: string, reading: Reading): string {
  const stretches = [...credentialsIn(text), ...hiddenInFile(text, reading)];
  return replaced(text, stretches, (hidden) => hidden.replace(/\S/g, '*'));
}

function hiddenInFile(text: string, reading: Reading): Stretch[] {
  if (reading === 'variables') return hiddenIn(text, Level.Ordinary);
  if (reading === 'foreign') return hiddenInLines(text, true);
  return reading.flatMap((document) => moved(hiddenInDocument(document), document.source.offset));
}

/** A file as it is written and as it may be shown. */
export interface MaskedFile {
  readonly text: string;
  readonly masked: string;
  /** What the masks cover, also decoded from base64. */
  readonly values: readonly string[];
}

export function maskedFile(text: string, reading: Reading): MaskedFile {
  const masked = maskedText(text, reading);
  const written = matchesOf(/\*+(?: +\*+)*/g, masked).map(([start, end]) =>
    text.slice(start, end).replace(/^["']|["']$/g, ''),
  );
  const decoded = written
    .filter((value) => /^[A-Za-z\d+/]+=*$/.test(value))
    .map((value) => Buffer.from(value, 'base64').toString().trim());
  return {
    text,
    masked,
    values: [...new Set([...written, ...decoded])].filter(({ length }) => length >= SHORTEST_SECRET),
  };
}

/**
 * Removes from a message whatever the file that it speaks of does not show. `meant` is the text that it points at, and
 * `shown` has the masked text of each file that it speaks of.
 */
export function redact(message: string, { text, masked, values }: MaskedFile, meant = '', shown = [masked]): string {
  // A value that also stands in the open, perhaps as the object's name, is no secret, and hiding it would garble the message.
  const isShown = (value: string) => shown.some((open) => open.includes(value));
  const mayBeQuoted = (value: string) => !PROSE.test(value) || (value.includes(' ') && meant.includes(value));
  const whole = values.filter((value) => message.includes(value) && mayBeQuoted(value) && !isShown(value));
  const result = whole.reduce((rest, value) => rest.replaceAll(value, REDACTED), message);
  // A message may quote a part of a value. A plain word may as well be the message's own, unless it is in quotes or is all
  // that is pointed at.
  return result.replace(/[^\s"'`,;:=()[\]{}<>…]{6,}/g, (word, at: number) => {
    const bare = word.replace(/[.?]$/, '');
    const isQuoted = result[at - 1] === '"' && result[at + word.length] === '"';
    const isFromFile = PLAIN_WORD.test(bare)
      ? (isQuoted && meant.includes(bare)) || meant.replace(/^\W+|\W+$/g, '') === bare
      : meant.includes(bare) || (looksRandom(bare) && text.includes(bare));
    return isFromFile && !isShown(bare) ? REDACTED + word.slice(bare.length) : word;
  });
}

const hiddenInDocument = rememberEach(findHidden);

function findHidden(document: YamlDocument): Stretch[] {
  const { root, repeatedKeys, source } = document;
  const { text } = source;
  const found: Stretch[][] = [];
  const scalars: Stretch[] = [];
  const visit = (node: Node, level: Level, isAliased = false): void => {
    const { aliasOf, tag } = node.traits ?? {};
    if (aliasOf) return level >= Level.FreeForm && !isAliased ? visit(aliasOf, level, true) : undefined;
    for (const child of node.children) visit(child, levelBelow(node, level, child), isAliased);
    if (node.kind !== 'scalar') return;
    // A password that starts with ! or & is read as a tag or an anchor, which lie between the key and the value.
    // One with a colon or in braces is read as a key with no value.
    const isBareKey = node.isNull && level >= Level.FreeForm && node.keyStart >= 0 && text[node.keyEnd] !== ':';
    const afterKey = node.keyEnd < 0 || (level < Level.Secret && !tag) ? node.start : node.keyEnd + 1;
    const start = isBareKey ? node.keyStart : Math.min(afterKey, node.start);
    const written = text.slice(start, Math.max(node.end, node.keyEnd));
    scalars.push([start, node.end]);
    found.push(moved(isBareKey ? hiddenIn(written, level) : hiddenInScalar(node, written, level), start));
  };
  for (const node of [...(root ? [root] : []), ...repeatedKeys.map(({ earlier }) => earlier)])
    visit(node, levelOf(node));
  // After a forgotten `---`, the tree has one object's kind with another's content.
  if (!isSound(document) || repeatedKeys.some(({ later }) => later.name === 'kind'))
    return [...found.flat(), ...hiddenInLines(text)];
  // What is left are keys and comments. People keep a Secret's plain value in a comment beside it.
  const rest = replaced(text, scalars, (value) => value.replace(/.+/g, ({ length }) => ' '.repeat(length)));
  const isOfSecret = mentionsSecret(text);
  for (const { 0: comment, index } of rest.matchAll(/(?<=(?:^|\s)#(?! kubeproof-)).+/gm))
    found.push(moved(hiddenIn(comment, isOfSecret ? Level.Secret : Level.Ordinary), index));
  for (const { 0: key, index } of rest.matchAll(/(?<!\S)\S+(?=:)/g))
    if (/[=:]/.test(key)) found.push(moved(hiddenIn(key, Level.Ordinary), index));
  return found.flat();
}

function hiddenInScalar(node: Node, text: string, level: Level): Stretch[] {
  if (node.type === 'boolean' || (node.isNull && !/[!&]/.test(text))) return [];
  const holdsLines =
    level !== Level.Secret && level !== Level.Name && (node.name === 'patch' || /\n|^\{"/.test(node.text));
  return holdsLines ? hiddenInLines(text, mentionsSecret(node.text)) : hiddenIn(text, level);
}

function matchesOf(form: RegExp, text: string): Stretch[] {
  return [...text.matchAll(form)].map(({ 0: match, index }) => [index, index + match.length]);
}

function moved(stretches: readonly Stretch[], offset: number): Stretch[] {
  return stretches.map(([start, end]) => [start + offset, end + offset]);
}
