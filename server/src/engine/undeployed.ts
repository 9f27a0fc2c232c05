// Archives, examples and switched-off applications must not fail the check of a cluster's repository.
import { deploysAnyBelow } from '../deploy/units/deployments';
import { isUndeployed } from '../deploy/units/undeployed';
import type { Database } from '../project/database';
import { pathsInFocus } from '../project/files';
import { isWithin } from '../project/paths';
import { defineQuery } from '../project/query';
import { isErrorOrWarning, type Outcome, type Report } from './finding';

/** These say that a file is left out by mistake, or that the check itself went wrong. */
const NEVER_LOWERED = /^(kubeproof\/|kustomize\/unlisted-file$)/;

export const isAskedAbout = defineQuery('is asked about', (db, path: string) =>
  db.read(pathsInFocus).some((named) => isWithin(named, path) && !deploysAnyBelow(db, named)),
);

/** What is checked on behalf of a file that no root deploys gives notes at most, unless the user asks about that file. */
export function withNotesIfUndeployed(db: Database, file: string, outcome: Outcome): Outcome {
  const mayBeLowered = (report: Report) => isErrorOrWarning(report) && !NEVER_LOWERED.test(report.rule);
  if (!outcome.reports.some(mayBeLowered) || !isUndeployed(db, file) || db.get(isAskedAbout, file)) return outcome;
  const reports = outcome.reports.map((report): Report =>
    mayBeLowered(report) && !db.get(isAskedAbout, report.at.source.file)
      ? { ...report, severity: 'info', isUndeployed: true }
      : report,
  );
  return { ...outcome, reports };
}
