// A fault in what a chart of the workspace prints lies in its template. A note shows the default that brought it.
import { localChart } from '../deploy/helm/chart';
import { originOf, writtenValuesIn } from '../deploy/helm/origins';
import { isChartFile, renderedDocuments } from '../deploy/helm/rendered';
import type { Database } from '../project/database';
import { textOf } from '../project/files';
import { folderOf } from '../project/paths';
import { fileRange } from '../text/source';
import { nodeAt } from '../text/tree';
import type { Outcome, Report } from './finding';

export function withNotesInValues(db: Database, file: string, outcome: Outcome): Outcome {
  const documents = isChartFile(file) && outcome.reports.length > 0 ? db.get(renderedDocuments, folderOf(file)) : [];
  const defaults = documents.length > 0 ? db.get(localChart, folderOf(file))?.defaults : undefined;
  if (!defaults) return outcome;
  const values = writtenValuesIn(defaults);
  const notes = outcome.reports.flatMap((report): Report | [] => {
    const { at, severity } = report;
    const root = documents.find(({ document }) => document.source === at.source)?.document.root;
    const node = root && (severity === 'error' || severity === 'warning') ? nodeAt(root, at.start) : undefined;
    if (node?.kind !== 'scalar' || node.start !== at.start) return [];
    const { file: template, start, end } = fileRange(at);
    const origin = textOf(db, template)?.slice(start, end).includes('{{') ? originOf(node, values) : undefined;
    const related = [{ at, message: 'The template prints it here' }];
    return origin ? { ...report, at: origin.focus, severity: 'info', related, fixes: [] } : [];
  });
  return { ...outcome, reports: [...outcome.reports, ...notes] };
}
