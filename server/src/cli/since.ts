import type { Workspace } from '../engine/workspace';
import { repositoryOf } from '../host/discovery';
import { compareWithCommit } from '../host/earlier';
import { mergeBase } from '../host/git';
import { workspaceRoots } from '../project/files';
import { UsageError } from './command';
import type { Targets } from './targets';

/** The workspace of the last commit that HEAD shares with a revision. */
export function openEarlier({ workspace, streams }: Targets, revision: string): Workspace {
  if (streams.length > 0) throw new UsageError('a pipe has no earlier revision; name files or folders');
  const [repository, other] = new Set(workspace.db.read(workspaceRoots).map(repositoryOf));
  if (repository === undefined || other !== undefined)
    throw new UsageError('to be compared with a revision, the paths must lie in one git repository');
  return compareWithCommit(workspace, repository, mergeBase(repository, revision));
}
