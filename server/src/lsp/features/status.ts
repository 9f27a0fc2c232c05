import { coverageOf } from '../../assist/coverage';
import { releaseOfFile } from '../../kubernetes/cluster/own-schemas';
import { targetRelease } from '../../kubernetes/api/release';
import { givenSettings, isIgnored, settingsFor } from '../../project/settings';
import {
  CHECK_WORKSPACE,
  GET_STATUS,
  STATUS_CHANGED,
  type DocumentParams,
  type Status,
  type WorkspaceSummary,
} from '../../protocol/workspace';
import { knownReleases } from '../../schema/pack';
import type { Feature } from '../session';
import { pathOfUri } from '../uris';

export const status: Feature = (session) => {
  const { connection, workspace, events, options } = session;
  if (options.isKubeproofClient) events.on('idle', () => void connection.sendNotification(STATUS_CHANGED));

  connection.onRequest(GET_STATUS, ({ uri }: DocumentParams): Status => {
    const { db } = workspace;
    const path = uri === undefined ? undefined : pathOfUri(uri);
    const settings = path === undefined ? db.read(givenSettings) : settingsFor(db, path);
    const { version, isAssumed } = path === undefined ? targetRelease(settings) : releaseOfFile(db, path);
    return {
      isIndexing: !workspace.isIndexed,
      files: workspace.files.size,
      kubernetes: { version, isAssumed, known: knownReleases() },
      coverage: path !== undefined && workspace.isIndexed && !isIgnored(db, path) ? coverageOf(db, path) : undefined,
      openshiftVersion: settings.openshiftVersion,
      notChecked: [...workspace.notChecked()].map(([reason, files]) => ({ reason, files: files.length })),
    };
  });

  connection.onRequest(CHECK_WORKSPACE, async (_: unknown, cancellation): Promise<WorkspaceSummary> => {
    events.emit('rescanWanted');
    await session.whenSettled(cancellation);
    const findings = workspace.allDiagnoses();
    const count = (wanted: string) => findings.filter(({ severity }) => severity === wanted).length;
    return { files: workspace.files.size, errors: count('error'), warnings: count('warning') };
  });
};
