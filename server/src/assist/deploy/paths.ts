// Editor services on the paths in kustomizations, Flux Kustomizations and Argo CD Applications.
import { isKustomizationFile, kustomizationIn } from '../../deploy/kustomize/kustomization';
import { pathEntriesOf } from '../../deploy/kustomize/path-entries';
import { pathsIn, topOf } from '../../deploy/sources/locate';
import { roleOf } from '../../kubernetes/classify';
import type { Database } from '../../project/database';
import { folderEntries, rootOf, textOf } from '../../project/files';
import { entriesIn } from '../../project/folders';
import { baseName, folderOf, isWithin, joinPath } from '../../project/paths';
import { fileRange } from '../../text/source';
import type { Assistant, Completion, Cursor } from '../assistant';
import { covers } from '../manifest/cursor';
import { draftAt, type Draft } from '../manifest/draft';
import { changesForMoves, exists, pathsAround, pathsNamedIn } from './named-paths';

export const pathAssistant: Assistant = {
  definition(cursor) {
    const target = pathAt(cursor)?.target;
    return target === undefined ? [] : filesAt(cursor.db, target).map((file) => ({ file, start: 0, end: 0 }));
  },
  references(cursor) {
    const target = pathAt(cursor)?.target;
    const all = target === undefined ? [] : pathsAround(cursor.db, [target]);
    return all.filter((other) => other.target === target).map(({ node }) => fileRange(node));
  },
  /** Renames the file or folder itself. */
  rename(cursor) {
    const { db, file } = cursor;
    const { node, target: from } = pathAt(cursor) ?? {};
    if (!node || from === undefined) return undefined;
    const { start, end } = fileRange(node);
    const position = textOf(db, file)!.slice(start, end).lastIndexOf(baseName(from));
    const at = { file, start: start + position, end: start + position + baseName(from).length };
    if (position < 0 || !exists(db, from) || !isWithin(rootOf(db, file), folderOf(from))) return undefined;
    const moveTo = (name: string) => ({ from, to: joinPath(folderOf(from), name) });
    return {
      at,
      moveTo,
      to(name) {
        if (/^\.{0,2}$|[/\\]/.test(name))
          return { refusal: 'Give a name without a slash. To move it, use the Explorer.' };
        return exists(db, moveTo(name).to)
          ? { refusal: `"${name}" exists already.` }
          : changesForMoves(db, [moveTo(name)]);
      },
    };
  },
  complete,
};

function pathAt(cursor: Cursor) {
  return pathsNamedIn(cursor.db, cursor.file).find(({ node }) => covers(node, cursor));
}

/** An editor cannot open a folder, so its kustomization stands for it, or else its manifests. */
function filesAt(db: Database, path: string): string[] {
  const entries = db.get(folderEntries, path);
  if (!entries) return exists(db, path) ? [path] : [];
  const kustomization = db.get(kustomizationIn, path);
  if (kustomization !== undefined) return [kustomization];
  return entries.flatMap(({ name, isFolder }) => {
    const below = joinPath(path, name);
    return (isFolder ? db.get(kustomizationIn, below) : /\.ya?ml$/.test(name) && below) || [];
  });
}

function complete(cursor: Cursor): Completion[] {
  const { db, file, offset } = cursor;
  const draft = draftAt(cursor);
  if (!draft) return [];
  const typed = textOf(db, file)!.slice(draft.word.start, offset);
  const lead = typed.slice(0, Math.max(typed.lastIndexOf('/'), typed.indexOf('=')) + 1);
  const path = lead.slice(lead.indexOf('=') + 1);
  const start = startOf(cursor, draft, path);
  const folder = start && joinPath(start.base, path);
  if (!start || folder === undefined) return [];
  const taken = start.takesFiles ? pathsNamedIn(db, file).filter(({ node }) => !covers(node, cursor)) : [];
  return entriesIn(db, folder)
    .filter(
      ({ name, isFolder }) =>
        !name.startsWith('.') && (isFolder || start.takesFiles) && !isKustomizationFile(`/${name}`),
    )
    .filter(({ name }) => !taken.some(({ target }) => target === joinPath(folder, name)))
    .map(({ name, isFolder }) => ({ label: lead + name, kind: isFolder ? 'folder' : 'file', replaces: draft.word }));
}

function startOf({ db, file }: Cursor, { document, node, isKey }: Draft, path: string) {
  const root = document.root!;
  if (roleOf(document) === 'kustomization') {
    // A word after a dash was taken for a key.
    const place = isKey ? node.parent?.parent?.kind === 'list' && node.parent.fields.length === 1 && node.parent : node;
    const isPath = pathEntriesOf(root).some(
      ({ entry }) => entry === place && !(isKey && entry.parent?.name === 'patches'),
    );
    return isPath ? { base: folderOf(file), takesFiles: true } : undefined;
  }
  const wanted = isKey ? undefined : pathsIn(db, root).find(({ at }) => at === node);
  const top = wanted && (topOf(db, { ...wanted, path })?.top ?? (wanted.isBootstrap ? rootOf(db, file) : undefined));
  return top === undefined ? undefined : { base: top, takesFiles: false };
}
