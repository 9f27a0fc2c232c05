// Leads a finding in a rendered template to the line of values.yaml that supplied the value.
import { isChartFile } from '../deploy/helm/chart/folders';
import type { Database } from '../project/database';
import { chartOfTemplate, yamlDocuments } from '../project/documents';
import { pathsInFocus, textOf } from '../project/files';
import { lineEnd, lineStart } from '../text/lines';
import { fileRange, type Span } from '../text/source';
import { Node } from '../text/tree';
import { isErrorOrWarning, type Outcome, type Report } from './finding';
import { unsuppressed } from './suppressions';

/** The value becomes a related place and gets a note. While its file is open or named, it is marked as the template is. */
export function withChartValues(db: Database, file: string, outcome: Outcome): Outcome {
  if (!isChartFile(file) || outcome.reports.length === 0) return outcome;
  const reports = outcome.reports.flatMap((report): Report[] => {
    const value = valueBehind(db, report.at);
    if (!value) return [report];
    const own = { ...report, related: [...report.related, { at: value, message: 'The value' }] };
    if (!unsuppressed(db, report.at.source.file, [report]).includes(report)) return [own];
    const related = [{ at: report.at, message: 'The template that prints it' }, ...report.related];
    const mark = { ...report, at: value, related, fixes: [] };
    if (db.read(pathsInFocus).includes(value.source.file)) return [own, mark];
    return isErrorOrWarning(report) ? [own, { ...mark, severity: 'info' }] : [own];
  });
  return { ...outcome, reports };
}

/** Undefined unless an action prints it, and just one value has its text. */
function valueBehind(db: Database, at: Span): Span | undefined {
  const { file, start } = fileRange(at);
  const chart = at.source.embedding && chartOfTemplate(db, file);
  if (!chart) return undefined;
  const template = textOf(db, file) ?? '';
  const line = template.slice(lineStart(template, start), lineEnd(template, start));
  const values = db.get(yamlDocuments, `${chart}/values.yaml`).find(({ root }) => root)?.root;
  const printed = at instanceof Node ? at.text : at.source.text.slice(at.start, at.end);
  if (!values || printed === '' || !line.includes('{{')) return undefined;

  const named = [...line.matchAll(/\.Values\.([\w.]+)/g)].flatMap(([, path]) => values.select(path!));
  const below = (named.length > 0 ? named : [values]).flatMap(withDescendants);
  const equal = below.filter(({ text }) => text === printed);
  const choices: Span[][] =
    at instanceof Node
      ? [
          equal.filter(({ name }) => name === at.name),
          named.length > 0 ? equal : [],
          named.filter(({ text }) => text !== '' && printed.includes(text)),
        ]
      : [line.includes(`${printed}:`) ? [] : below.filter(({ name }) => name === printed).map(({ key }) => key)];
  const found = choices.find(({ length }) => length > 0);
  return found?.length === 1 ? found[0] : undefined;
}

function withDescendants(node: Node): Node[] {
  return [node, ...(node.traits?.aliasOf ? [] : node.children.flatMap(withDescendants))];
}
