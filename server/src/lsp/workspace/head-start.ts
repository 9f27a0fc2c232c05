// While the workspace is being read, a summary in the cache gives the open files their findings across files.
import { chartStore } from '../../deploy/helm/store';
import { reuseSummary } from '../../engine/summary/reuse';
import { Workspace } from '../../engine/workspace';
import { useDownloadedBases } from '../../host/cache/downloads';
import { discoverFiles } from '../../host/files/discovery';
import { SummaryCache } from '../../host/cache/summaries';
import { pathsInFocus, workspaceRoots } from '../../project/files';
import { givenSettings } from '../../project/settings';
import { messageOf } from '../../text/wording';
import type { Feature, Session } from '../session';

export const headStart: Feature = (session) => {
  // The first squiggles go out before this runs, and the tabs that an editor restores have all arrived.
  session.events.once('opened', () =>
    setTimeout(() => {
      try {
        checkOpenFiles(session);
      } catch (error) {
        session.connection.console.error(messageOf(error));
      }
    }),
  );
};

function checkOpenFiles({ workspace, disk, openDocuments, publisher }: Session): void {
  const { db } = workspace;
  const summary = workspace.isIndexed ? undefined : new SummaryCache(db).load();
  if (!summary) return;
  const [roots, settings] = [db.read(workspaceRoots), db.read(givenSettings)];
  const early = new Workspace({ reader: disk, roots, settings, now: Date.now(), isSingleRun: true });
  early.db.set(chartStore, db.read(chartStore));
  early.db.set(pathsInFocus, db.read(pathsInFocus));
  useDownloadedBases(early.db, disk);
  for (const root of roots) for (const file of discoverFiles(disk, root)) early.add(file);
  for (const [path, document] of openDocuments) {
    early.setText(path, document.getText());
    early.add(path);
  }
  if (reuseSummary(early, summary, (path) => openDocuments.has(path)).isOutdated) return;
  early.checkAll();
  for (const path of openDocuments.keys()) publisher.publishEarly(path, early.diagnosesIn(path));
}
