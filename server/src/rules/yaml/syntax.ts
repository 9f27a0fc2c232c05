import { replaceSpan } from '../../text/edit/edits';
import { lineEnd, lineStart } from '../../text/lines';
import type { YamlDocument } from '../../text/yaml/document';
import { documentRule, type ReportFn, unsafeFix } from '../rule';
import { configMapExample } from '../shared/examples';
import { slipsBehind } from './slips';

const NESTED_KEY =
  'A value cannot hold ": " without quotes, nor be followed by a line that is indented further (mapping values are not allowed in this context).';
const CONFLICT_MARKER = /^(<{7}|>{7}) [^\r\n]*/m;
const ODD_SPACE = /(^ *|:)[\u00a0\u3000]/;

export const syntax = documentRule({
  id: 'yaml/syntax',
  severity: 'error',
  summary: 'A document is not well-formed YAML.',
  why: 'No tool can read the document. Only the first error is shown, as later ones usually follow from it; the other documents of the file are still checked.',
  prevents: [
    'error converting YAML to JSON',
    'mapping values are not allowed in this context',
    'did not find expected key',
    'found character that cannot start any token',
  ],
  fixes: 'unsafe',
  example: configMapExample(`
    data:
      greeting: «Dear reader»: welcome`),
  acceptsUnsound: true,
  check({ document, role, report, notChecked }) {
    if (document.isTemplate) notChecked('documents with template logic');
    const { source, problems } = document;
    const end = source.text.trimEnd().length;
    // Such a file may be a single open bracket, and the parser gives up on the empty line after it.
    if (role === 'headerless' && problems[0] && !problems[0].isLimit && problems[0].at.start >= end)
      report(source.span(end - 1, end), `${withoutQuotedInput(problems[0].message)}.`);
    else if (!reportSlip(document, report)) reportSyntax(document, report);
  },
});

/** The parser often stops lines away from the cause. A finding that a comment silences there stays there. */
export function reportSlip({ source, problems: [first] }: YamlDocument, report: ReportFn): boolean {
  if (!first || first.isLimit) return false;
  const { text } = source;
  const { start } = first.at;
  const nearby = text.slice(lineStart(text, Math.max(0, lineStart(text, start) - 1)), lineEnd(text, start));
  const hasOddSpace = ODD_SPACE.test(text.slice(lineStart(text, start), lineEnd(text, start)));
  const slips = hasOddSpace || nearby.includes('kubeproof-disable') ? [] : slipsBehind(first.at);
  const [slip, other] = slips;
  if (!slip) return false;
  const isElsewhere = lineStart(text, slip.at.start) !== lineStart(text, start);
  report(slip.at, slip.message + (other ? ' Or else a line next to it is out of place.' : ''), {
    related: isElsewhere ? [{ at: source.span(start, start), message: 'The parser stops here' }] : [],
    fix: slips.flatMap(({ title, replaces, text: repair }) => unsafeFix(title, replaceSpan(replaces, repair)) ?? []),
  });
  return true;
}

export function reportSyntax({ problems: [first] }: YamlDocument, report: ReportFn): void {
  if (!first || first.isLimit) return;
  const { source, start } = first.at;
  const marker = CONFLICT_MARKER.exec(source.text);
  if (marker)
    return report(
      source.span(marker.index, marker.index + marker[0].length),
      'This merge conflict is not resolved yet.',
    );
  const wordLength = /^[ \t]*[^\r\n:]*/.exec(source.text.slice(start, start + 200))![0].trimEnd().length;
  const line = source.text.slice(lineStart(source.text, start), lineEnd(source.text, start));
  const message = first.message.startsWith('Nested mappings are not allowed')
    ? NESTED_KEY
    : `${withoutQuotedInput(first.message)}.`;
  const advice = ODD_SPACE.test(line) ? ' This line has a no-break or wide space where YAML needs a plain one.' : '';
  report(source.span(start, Math.min(start + Math.max(wordLength, 1), source.text.length)), message + advice);
}

/** The parser quotes the text that it stumbled on, which may be a secret. */
function withoutQuotedInput(message: string): string {
  return message.replace(
    /^(Unexpected .*? (?:in|at) [^:]*|Block scalar header includes extra characters|Not a YAML token): .*$|^(Invalid escape sequence) .*$/s,
    '$1$2',
  );
}
