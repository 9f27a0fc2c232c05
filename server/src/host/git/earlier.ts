import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { openEarlierWorkspace } from '../../engine/earlier-workspace';
import type { Workspace } from '../../engine/workspace';
import type { FileReader } from '../../project/database';
import { fileContent, workspaceRoots } from '../../project/files';
import { folderOf, isWithin, joinPath } from '../../project/paths';
import { blobs, treeOf } from './commands';
import { enginePath } from '../files/native-paths';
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

/** helm reads only from the disk, so it gets a temporary copy of a chart as a commit has it. */
export async function withEarlierChart<Result>(
  repository: string,
  commit: string,
  chart: string,
  use: (copy: string) => Promise<Result>,
): Promise<Result> {
  const copy = enginePath(mkdtempSync(`${tmpdir()}/kubeproof-`));
  try {
    const files = [...treeOf(repository, commit)]
      .map(([name, entry]) => ({ ...entry, path: joinPath(repository, name) }))
      .filter(({ path, type }) => type === 'file' && isWithin(chart, path));
    const ids = files.map(({ id }) => id);
    for (const [index, content] of blobs(repository, ids).entries()) {
      const target = copy + files[index]!.path.slice(chart.length);
      mkdirSync(folderOf(target), { recursive: true });
      writeFileSync(target, content);
    }
    // What `helm dependency build` fetches is seldom committed.
    if (!existsSync(`${copy}/charts`) && existsSync(`${chart}/charts`))
      cpSync(`${chart}/charts`, `${copy}/charts`, { recursive: true });
    return await use(copy);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
