import { quoteScalar, replaceSpan } from '../../text/edit/edits';
import { columnOf } from '../../text/lines';
import { nodeAt, type Node } from '../../text/tree';
import { documentRule, safeFix, type DocumentContext } from '../rule';
import { configMapExample } from '../shared/examples';

export const unreadableInGo = documentRule({
  id: 'yaml/unreadable-in-go',
  severity: 'error',
  summary: 'A document is well-formed YAML 1.2, but not for the reader that kubectl, Helm and Kustomize share.',
  why:
    'That reader follows YAML 1.1. It refuses a tab on a blank line or after a dash, a control character, the escapes `\\/` and ' +
    '`\\ud83d`, an unquoted `?` between brackets, and a dot in the name of an anchor.',
  prevents: [
    'found character that cannot start any token',
    'found a tab character that violates indentation',
    'control characters are not allowed',
    'found unknown escape character',
    'found invalid Unicode character escape code',
    "did not find expected ',' or ']'",
    'did not find expected alphabetic or numeric character',
  ],
  fixes: 'safe',
  example: configMapExample(`
    data: {search: «https://example.com/?q=books»}`),
  check(context) {
    const { root, source, isEveryday } = context.document;
    // kubectl hands JSON to a reader of its own.
    if (!root || isEveryday || source.text.trimStart().startsWith('{')) return;
    reportControlCharacter(context);
    reportTabs(root, context);
    reportValues(root, context);
  },
});

const CONTROL_CHARACTER = /[^\t\n\r -~\x80-\uffff]/;
const LEADING_TAB = /^( *)\t[ \t]*(?=#|\r?$)|(?<=^ *-) *\t[ \t]*/gm;
const ESCAPE = /(\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2})|\\[^]/gi;
const ODD_ANCHOR = /&[\w-]*[^\w\s-]\S*(?=\s*$)/;

function reportControlCharacter({ document: { source }, report }: DocumentContext): void {
  const at = source.text.search(CONTROL_CHARACTER);
  if (at < 0) return;
  const code = source.text.charCodeAt(at).toString(16).padStart(2, '0');
  report(
    source.span(at, at + 1),
    `Remove this control character, or write it as \\x${code} between double quotes (control characters are not allowed).`,
  );
}

function reportTabs(root: Node, { document: { source }, report }: DocumentContext): void {
  for (const { 0: tabs, 1: spaces, index } of source.text.matchAll(LEADING_TAB)) {
    const holder = nodeAt(root, index);
    if (holder && holder.style !== 'block' && holder.start < index) continue;
    if (spaces && mayContinueValue(root, index, spaces.length)) continue;
    const span = source.span(index, index + tabs.length);
    const isAfterDash = source.text[index - 1] === '-';
    report(
      span,
      `A tab cannot ${isAfterDash ? 'follow a dash' : 'start a line'} here (found character that cannot start any token).`,
      {
        fix: safeFix(
          isAfterDash ? 'Replace it with a space' : 'Remove it',
          replaceSpan(span, isAfterDash ? ' '.repeat(tabs.length) : ''),
        ),
      },
    );
  }
}

/** A line that is indented beyond the entry above it is still read as a part of that entry's text, where tabs are fine. */
function mayContinueValue(root: Node, lineOffset: number, indent: number): boolean {
  const { text } = root.source;
  const { parent } = lastValueBefore(root, lineOffset);
  return parent === undefined || indent > columnOf(text, parent.start);
}

function lastValueBefore(node: Node, offset: number): Node {
  const last =
    node.style === 'block'
      ? node.children.findLast((child) => child.parent === node && child.start < offset)
      : undefined;
  return last ? lastValueBefore(last, offset) : node;
}

function reportValues(node: Node, context: DocumentContext): void {
  if (node.traits?.aliasOf) return;
  if (node.traits?.anchored) reportAnchor(node, context);
  if (node.style === 'double') reportEscapes(node, context);
  if (node.style === 'plain' && node.parent?.style === 'flow' && /^:|^[^?].*\?/s.test(node.text) && !node.isUnknown) {
    const fault = node.text.startsWith(':') ? 'start with ":"' : 'hold "?"';
    const close = node.parent.kind === 'list' ? ']' : '}';
    context.report(
      node,
      `Between brackets, a value without quotes cannot ${fault} (did not find expected ',' or '${close}').`,
      {
        fix: safeFix('Put the value in quotes', quoteScalar(node)),
      },
    );
  }
  for (const child of node.children) if (child.parent === node) reportValues(child, context);
}

function reportEscapes({ source, start, end }: Node, { report }: DocumentContext): void {
  const written = source.text.slice(start, end);
  const faults = [...written.matchAll(ESCAPE)].filter(
    ([escape, surrogates]) => surrogates !== undefined || escape === '\\/',
  );
  const spanOf = ({ 0: escape, index }: RegExpExecArray) => source.span(start + index, start + index + escape.length);
  const [first] = faults;
  if (!first) return;
  const phrase = first[1] ? 'found invalid Unicode character escape code' : 'found unknown escape character';
  const edits = faults.flatMap((fault) => replaceSpan(spanOf(fault), JSON.parse(`"${fault[0]}"`) as string) ?? []);
  report(spanOf(first), `This escape is read only in JSON (${phrase}).`, {
    fix: safeFix('Write the character itself', edits),
  });
}

function reportAnchor({ source, keyEnd, start }: Node, { report }: DocumentContext): void {
  const anchor = keyEnd < 0 ? undefined : ODD_ANCHOR.exec(source.text.slice(keyEnd, start).split('#')[0]!);
  if (!anchor) return;
  const at = keyEnd + anchor.index;
  report(
    source.span(at, at + anchor[0].length),
    'The name of an anchor takes only letters, digits, "-" and "_" (did not find expected alphabetic or numeric character).',
  );
}
