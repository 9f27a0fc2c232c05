import { openEarlierWorkspace } from '../engine/earlier-workspace';
import type { Workspace } from '../engine/workspace';
import type { FileReader } from '../project/database';
import { fileContent, workspaceRoots } from '../project/files';
import { Revision } from './revision';

/** Has a workspace judged against a commit of its repository, and gives the workspace of that commit. */
export function compareWithCommit(workspace: Workspace, repository: string, commit: string): Workspace {
  const { db } = workspace;
  const present: FileReader = {
    read: (path) => db.get(fileContent, path),
    list: (folder) => db.reader.list(folder),
    resolve: (path) => db.reader.resolve(path),
  };
  const revision = new Revision(repository, commit, db.read(workspaceRoots), present);
  return openEarlierWorkspace(db, revision, revision.filesBeside(workspace.files));
}
