// A workspace over files in memory.
import { Workspace } from '../../server/src/engine/workspace';
import { kindByName } from '../../server/src/project/documents';
import { dedent } from '../../server/src/util/dedent';

export { dedent };
export const ROOT = '/project';

/** `disk` maps absolute paths to texts, and may be changed afterwards. */
export function memoryReader(disk) {
  return {
    read: (path) => disk.get(path),
    resolve: (path) => path,
    list(folder) {
      const below = [...disk.keys()]
        .filter((path) => path.startsWith(`${folder}/`))
        .map((path) => path.slice(folder.length + 1).split('/'));
      const entries = new Map(below.map(([name, ...rest]) => [name, { name, isFolder: rest.length > 0 }]));
      return entries.size === 0 ? undefined : [...entries.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
    },
  };
}

/** `files` maps names below ROOT to texts; `options` are the Workspace's. */
export function workspaceOf(files, options = {}) {
  const disk = new Map(Object.entries<string>(files).map(([name, text]) => [`${ROOT}/${name}`, dedent(text)]));
  const workspace = new Workspace({ reader: memoryReader(disk), roots: [ROOT], now: Date.now(), ...options });
  for (const path of disk.keys()) if (kindByName(path)) workspace.add(path);
  return workspace;
}

export const nameOf = (path) => path.slice(ROOT.length + 1);
