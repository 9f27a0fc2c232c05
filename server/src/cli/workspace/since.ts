import type { Workspace } from '../../engine/workspace';
import { repositoryOf } from '../../host/files/discovery';
import { compareWithCommits } from '../../host/git/earlier';
import { mergeBase } from '../../host/git/commands';
import { workspaceRoots } from '../../project/files';
import { UsageError } from '../command';
import type { Targets } from './targets';

/** The workspace of the last commit that HEAD shares with a revision. */
export function openEarlier({ workspace, streams }: Targets, revision: string): Workspace {
  if (streams.length > 0) throw new UsageError('a pipe has no earlier revision; name files or folders');
  const commits = [...new Set(workspace.db.read(workspaceRoots).map(repositoryOf))].map((repository) => {
    if (repository === undefined)
      throw new UsageError('to be compared with a revision, the paths must lie in a git repository');
    return [repository, mergeBase(repository, revision)] as const;
  });
  return compareWithCommits(workspace, new Map(commits));
}
