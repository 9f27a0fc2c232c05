import { openEarlierWorkspace } from '../engine/earlier-workspace';
import type { Workspace } from '../engine/workspace';
import type { FileReader } from '../project/database';
import { fileContent, workspaceRoots } from '../project/files';
import { Revision } from './revision';

/** Has a workspace judged against a commit of each of its repositories, and gives the workspace of those commits. */
export function compareWithCommits({ db, files: present }: Workspace, commits: ReadonlyMap<string, string>): Workspace {
  let files = [...present];
  let reader: FileReader = {
    read: (path) => db.get(fileContent, path),
    list: (folder) => db.reader.list(folder),
    resolve: (path) => db.reader.resolve(path),
  };
  for (const [repository, commit] of commits) {
    const revision: Revision = new Revision(repository, commit, db.read(workspaceRoots), reader);
    [reader, files] = [revision, revision.filesBeside(new Set(files))];
  }
  return openEarlierWorkspace(db, reader, files);
}
