// The paths that kustomizations, deployers and config files name, and how they change when files move.
import { deploysFiles } from '../../deploy/deployers';
import { isInline, isKustomizationFile, planOf } from '../../deploy/kustomize/kustomization';
import { pathEntriesOf } from '../../deploy/kustomize/path-entries';
import { pathsIn, topOf } from '../../deploy/sources/locate';
import { writtenResources } from '../../kubernetes/resource';
import { CONFIG_FILE_NAME } from '../../project/config-file';
import type { Database } from '../../project/database';
import { folderEntries, isFile, textOf } from '../../project/files';
import { baseName, folderOf, foldersAbove, isWithin, joinPath, relativePath } from '../../project/paths';
import { defineIndex } from '../../project/query';
import { configAt } from '../../project/settings';
import { renderString } from '../../text/edit/render';
import { fileRange } from '../../text/source';
import type { Node } from '../../text/tree';
import { distinct, type Move, type TextChange } from '../assistant';

export interface NamedPath {
  readonly node: Node;
  /** The part of its text that is the path: not a generator's `key=`, nor what follows a placeholder. */
  readonly written: string;
  readonly offset: number;
  /** The folder that it starts from. */
  readonly base: string;
  /** It starts from the folder of the file that names it, and so changes when that file moves. */
  readonly isRelative: boolean;
  readonly target: string;
  /** It is a generator's input whose name becomes a key. */
  readonly isKey?: boolean;
}

export function pathsNamedIn(db: Database, file: string): NamedPath[] {
  const named = (node: Node, base: string, isRelative: boolean, written = node.text, offset = 0): NamedPath => {
    return { node, written, offset, base, isRelative, target: joinPath(base, written) };
  };
  if (baseName(file) === CONFIG_FILE_NAME)
    return db.get(configAt, file).folders.map(({ node }) => named(node, folderOf(file), true));
  const plan = isKustomizationFile(file) ? db.get(planOf, file) : undefined;
  if (plan)
    return pathEntriesOf(plan.root)
      .filter(({ entry, written }) => !isInline(entry) && !entry.isUnknown && !/^(\/|$)/.test(written))
      .map(({ entry, written }) => ({
        ...named(entry, plan.folder, true, written, entry.text.length - written.length),
        isKey: entry.parent?.name === 'files' && written === entry.text,
      }));
  return db
    .get(writtenResources, file)
    .filter(deploysFiles)
    .flatMap(({ root }) =>
      pathsIn(db, root).flatMap((wanted) => {
        const top = wanted.at.text.startsWith(wanted.path) && !wanted.isPinned ? topOf(db, wanted)?.top : undefined;
        if (top === undefined || wanted.path === '') return [];
        const own = named(wanted.at, top, false, wanted.path);
        const components = wanted.at.isUnknown ? [] : root.select('spec.components[]');
        return [own, ...components.map((entry) => named(entry, own.target, false))];
      }),
    );
}

/** The files that name a path or one below it, and those that name paths from below it. */
const namers = defineIndex<string>('files that name a path', (db, file) => {
  const paths = pathsNamedIn(db, file).flatMap(({ target }) => [target, file]);
  return [...new Set(paths.flatMap((path) => [path, ...foldersAbove(path)]))].map((key) => ({ key, item: file }));
});

export function pathsAround(db: Database, paths: readonly string[]): (NamedPath & { readonly file: string })[] {
  const files = new Set(paths.flatMap((path) => db.lookUp(namers, path)));
  return [...files].flatMap((file) => pathsNamedIn(db, file).map((named) => ({ ...named, file })));
}

export const exists = (db: Database, path: string): boolean =>
  db.get(folderEntries, path) !== undefined || isFile(db, path);

/** The edits, to the files where they are now, after which every path leads to what it led to before. */
export function changesForMoves(db: Database, moves: readonly Move[]): TextChange[] {
  const moved = (path: string) => {
    const move = moves.find(({ from }) => isWithin(from, path));
    return move ? move.to + path.slice(move.from.length) : path;
  };
  const origins = moves.map(({ from }) => from);
  const changes = pathsAround(db, origins).flatMap((named): TextChange[] => {
    const { node, written, offset, base, target, file } = named;
    const path = relativePath(named.isRelative ? folderOf(moved(file)) : moved(base), moved(target));
    if (path === relativePath(base, target) || !exists(db, target)) return [];
    const lead = path.startsWith('..') ? '' : /^(\.?\/)?/.exec(written)![0];
    // Pods read the file under its old name.
    const key =
      named.isKey && baseName(path) !== baseName(target) ? `${baseName(target)}=` : node.text.slice(0, offset);
    const text = `${key}${lead}${path || '.'}${written.endsWith('/') ? '/' : ''}${node.text.slice(offset + written.length)}`;
    const at = fileRange(node.traits?.aliasOf ?? node);
    const spelling = textOf(db, at.file)?.slice(at.start, at.end);
    if (spelling === undefined || spelling.replace(/^(["'])(.*)\1$/, '$2') !== node.text) return [];
    const style = spelling.startsWith("'") ? 'single' : spelling.startsWith('"') ? 'double' : 'plain';
    return [{ ...at, text: renderString(text, node.source.dialect, style) }];
  });
  return distinct(changes);
}
