// Judges the files against the upstream branch, or else HEAD, while the user types.
import { prepareEarlierSide } from '../../changes/deployed';
import { repositoryOf } from '../../host/files/discovery';
import { compareWithCommits } from '../../host/git/earlier';
import { baseOfBranch, mergeBase } from '../../host/git/commands';
import { earlierSide } from '../../project/earlier-side';
import { workspaceRoots } from '../../project/files';
import { messageOf } from '../../text/wording';
import type { Feature } from '../session';

/** A commit, a push or a fetch changes only .git, which is not watched. */
const POLL_MS = 5000;

export const changes: Feature = (session) => {
  const { workspace, events, connection, options } = session;
  if (options.isTrusted === false) return;
  let applied = '';
  let lastWarning = '';
  const follow = () => {
    const roots = session.settings.changes?.enabled === false ? [] : workspace.db.read(workspaceRoots);
    const repositories = [...new Set(roots.flatMap((root) => repositoryOf(root) ?? []))];
    const bases = repositories.map((repository) => [repository, baseOfBranch(repository)] as const);
    const wanted = JSON.stringify([bases, roots, session.settings]);
    if (wanted === applied) return;
    applied = wanted;
    workspace.db.set(earlierSide, undefined);
    session.refresh();
    const commits = bases.flatMap(([repository, base]) =>
      base ? [[repository, mergeBase(repository, base)] as const] : [],
    );
    if (commits.length === 0) return;
    compareWithCommits(workspace, new Map(commits));
    session.inBackground(prepareEarlierSide(workspace.db));
  };
  const tryToFollow = () => {
    try {
      if (workspace.isIndexed) follow();
    } catch (error) {
      const warning = `Changes are not judged: ${messageOf(error)}`;
      if (warning !== lastWarning) connection.console.warn(warning);
      lastWarning = warning;
    }
  };
  const start = () => {
    if (!workspace.isIndexed) return;
    events.off('idle', start).on('settingsChanged', tryToFollow).on('saved', tryToFollow);
    setInterval(tryToFollow, POLL_MS).unref();
    tryToFollow();
  };
  events.on('idle', start);
};
