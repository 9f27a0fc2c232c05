// Nobody mends a file in the cache, so what is found in a downloaded base is told on the entry that brings it in.
import { basesOf, downloadHolding } from '../deploy/kustomize/remote-bases';
import { remoteEntriesIn } from '../deploy/kustomize/remote-entries';
import { filesListedFrom } from '../deploy/scopes/placements';
import type { Database } from '../project/database';
import { isWithin } from '../project/paths';
import type { Span } from '../text/source';
import { isErrorOrWarning, type Outcome, type Report } from './finding';

/** A fault of a base is a note, and advice on its text is dropped. No fix changes it. */
export function withDownloadedFaultsOnEntries(db: Database, checked: string, outcome: Outcome): Outcome {
  const folder = outcome.reports.length > 0 ? basesOf(db)?.folder : undefined;
  if (folder === undefined) return outcome;
  const isDownloaded = ({ source }: Pick<Span, 'source'>) => isWithin(folder, source.file);
  const isConcerned = ({ at, fixes }: Report) =>
    isDownloaded(at) || fixes.some(({ edits }) => edits.some(isDownloaded));
  if (!outcome.reports.some(isConcerned)) return outcome;
  const reports = outcome.reports.flatMap((report): Report | [] => {
    const { at, severity, rule, related, fixes, message } = report;
    if (!isDownloaded(at)) return { ...report, fixes: fixes.filter(({ edits }) => !edits.some(isDownloaded)) };
    const entry = isErrorOrWarning(report) && entryBringing(db, report.onBehalfOf ?? checked, at.source.file);
    if (!entry) return [];
    // An object that the user defines or includes once more fails the user's build.
    const isUsersFault = rule === 'kustomize/duplicate' && related.some((other) => !isDownloaded(other.at));
    return {
      ...report,
      at: entry,
      severity: isUsersFault ? severity : 'info',
      message: `${message} (This is in the remote base.)`,
      related: [{ at, message: 'In the download' }, ...related],
      fixes: [],
    };
  });
  return { ...outcome, reports };
}

/** The user's own entry, also where one remote base names another. */
function entryBringing(db: Database, checked: string, file: string): Span | undefined {
  const entries = [...remoteEntriesIn(db, [checked, ...filesListedFrom(db, checked)])].map(([address, [entry]]) => ({
    entry: entry!,
    target: basesOf(db)!.find(address) ?? '',
  }));
  const passed = new Set<string>();
  for (let inner = file; !passed.has(inner);) {
    passed.add(inner);
    const top = downloadHolding(db, inner);
    const bringing = entries.filter(
      ({ entry, target }) => downloadHolding(db, target) === top && downloadHolding(db, entry.source.file) !== top,
    );
    const { entry } = bringing.find(({ target }) => isWithin(target, inner)) ?? bringing[0] ?? {};
    if (!entry || downloadHolding(db, entry.source.file) === undefined) return entry?.focus;
    inner = entry.source.file;
  }
  return undefined;
}
