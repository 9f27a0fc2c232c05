// Applies edits to their documents, reads the result, and holds it against what the edits declare.
import { groupBy } from '../../util/grouping';
import { rememberEach } from '../../util/memo';
import { parseIni } from '../ini/parse';
import { iniDialect } from '../ini/python';
import type { Source } from '../source';
import { nodeAt, type Node } from '../tree';
import { isSound, type YamlDocument } from '../yaml/document';
import { parseDocument, parseYaml } from '../yaml/parse';
import { ANY, isResultOf, writtenNodes, type Change } from './changes';
import { commentsOf, keepingComments, type Comment } from './comments';
import type { Edit } from './edits';
import { spliced } from './file-edits';

/**
 * `exact`: only what is declared changes. `inexact`: nothing is lost, but more changes, such as the other users of an
 * anchor. `damaging`: a value or a comment is lost, or the text no longer reads.
 */
export type Verdict = 'exact' | 'inexact' | 'damaging';

export interface Proof {
  readonly verdict: Verdict;
  /** The comments whose loss is the only damage. */
  readonly lostComments?: readonly Comment[];
}

const DAMAGING: Proof = { verdict: 'damaging' };

export function prove(edits: readonly Edit[]): Proof {
  const proofs = [...groupBy(edits.flatMap(withHosts), ({ source }) => source)].map(([source, own]) =>
    proveIn(source, own),
  );
  const has = (verdict: Verdict) => proofs.some((proof) => proof.verdict === verdict);
  return {
    verdict: has('damaging') ? 'damaging' : has('inexact') ? 'inexact' : 'exact',
    lostComments: proofs.flatMap(({ lostComments = [] }) => lostComments),
  };
}

/** Proves edits, and where they would delete comments, the same edits with those comments kept. */
export function proveKeepingComments(given: readonly Edit[]): { edits: readonly Edit[]; verdict: Verdict } {
  const { verdict, lostComments = [] } = prove(given);
  if (lostComments.length === 0) return { edits: given, verdict };
  const edits = keepingComments(given, lostComments);
  return { edits, verdict: prove(edits).verdict };
}

/** What edits change in the trees that they touch. A raw edit changes the key or the scalar that it lies in. */
export function changesOf(edits: readonly Edit[]): Change[] {
  return edits.flatMap((edit) => {
    if (edit.changes) return edit.changes;
    const { source, start, end } = edit;
    const { root } = documentOf(source);
    const node = root && nodeAt(root, start);
    if (node && end <= node.keyEnd) return { is: 'rename', node, name: ANY };
    return node?.kind === 'scalar' && node.start <= start && end <= node.end ? { is: 'replace', node, value: ANY } : [];
  });
}

/** An edit of text within a string is also a raw edit of that string. Only trees are ours to read again. */
function withHosts(edit: Edit): Edit[] {
  const { embedding } = edit.source;
  if (!embedding) return [edit];
  const { host, toHost, indent = '' } = embedding;
  const text = edit.text.replaceAll('\n', `\n${indent}`);
  const outer = withHosts({ ...host.source.span(toHost!(edit.start), toHost!(edit.end)), text });
  return edit.changes ? [edit, ...outer] : outer;
}

function proveIn(source: Source, edits: readonly Edit[]): Proof {
  const text = edited(source.text, edits);
  if (text === undefined) return DAMAGING;
  const before = documentOf(source);
  const after =
    source.dialect === iniDialect ? [parseIni(source.file, text)] : parseYaml(source.file, text, source.dialect);
  const comments = after.flatMap(commentsOf);
  const oldComments = commentsOf(before);
  if (isJson(before) && oldComments.length === 0 && comments.length > 0) return DAMAGING;
  const verdict = verdictOnValues(edits, before, after);
  const lostComments = verdict === 'damaging' ? [] : missingFrom(comments, oldComments, edits);
  return lostComments.length > 0 ? { verdict: 'damaging', lostComments } : { verdict };
}

function verdictOnValues(edits: readonly Edit[], before: YamlDocument, after: readonly YamlDocument[]): Verdict {
  const isRaw = edits.every(({ changes }) => changes === undefined);
  // A broken document has no tree to compare.
  if (isRaw && !isSound(before)) return edits.every(onlyInserts) ? 'exact' : 'inexact';
  if (after.flatMap(({ problems }) => problems).length > before.problems.length) return 'damaging';
  const changes = changesOf(edits);
  if (after.length === 1 && isResultOf(changes, before, after[0]!, false)) return 'exact';
  if (after.length === 1 && isResultOf(changes, before, after[0]!, true)) return 'inexact';
  return isRaw && keepsScalars(changes, before, after) ? 'inexact' : 'damaging';
}

/** For raw edits that regroup values, such as a `---` that parts two objects. */
function keepsScalars(changes: readonly Change[], before: YamlDocument, after: readonly YamlDocument[]): boolean {
  const open = new Set(changes.map(({ node }) => node));
  const spell = ({ name, text }: Node) => `${name}: ${text}`;
  const scalarsOf = (document: YamlDocument) => [...writtenNodes(document)].filter((node) => node.text !== '');
  const present = groupBy(after.flatMap(scalarsOf), spell);
  return scalarsOf(before).every((node) => open.has(node) || present.get(spell(node))?.pop());
}

/** A comment that a raw edit aims at may change, and one may become the end of a line that is commented out. */
function missingFrom(after: readonly Comment[], before: readonly Comment[], edits: readonly Edit[]): Comment[] {
  if (before.every(({ text }, index) => text === after[index]?.text)) return [];
  const isAimedAt = (comment: Comment) =>
    edits.some(
      ({ source, start, end, changes }) =>
        !changes &&
        start <= comment.end &&
        comment.start <= end &&
        source.text.slice(start, comment.start).trim() === '',
    );
  const isCut = ({ start, end }: Comment) => edits.some((edit) => start < edit.end && edit.start < end);
  const present = groupBy(after, ({ text }) => text);
  const untouchedFirst = [...before.filter((comment) => !isCut(comment)), ...before.filter(isCut)];
  const missing = untouchedFirst.filter((comment) => !present.get(comment.text)?.pop() && !isAimedAt(comment));
  const added = [...present.values()].flat();
  return missing.filter(({ text }) => !added.some((other) => other.text.endsWith(text)));
}

function onlyInserts({ source, start, end, text }: Edit): boolean {
  let at = 0;
  for (const character of source.text.slice(start, end)) {
    at = text.indexOf(character, at) + 1;
    if (at === 0) return false;
  }
  return true;
}

/** Undefined if two edits overlap, or if the next document would start in mid-line. */
function edited(text: string, edits: readonly Edit[]): string | undefined {
  const result = spliced(text, edits);
  return text.endsWith('\n') && result && !result.endsWith('\n') ? undefined : result;
}

function isJson({ root }: YamlDocument): boolean {
  return root?.style === 'flow';
}

const documentOf = rememberEach((source: Source): YamlDocument =>
  source.dialect === iniDialect ? parseIni(source.file, source.text) : parseDocument(source),
);
