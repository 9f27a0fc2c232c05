// Builds the overlays that use an edited file once more, and holds their objects against what the edits declare.
import { outputOfBuild, type Output } from '../deploy/units/builds';
import { buildIn, deploymentsUsing } from '../deploy/units/deployments';
import { Database } from '../project/database';
import { yamlDocuments } from '../project/documents';
import { fileContent, folderEntries, textOf } from '../project/files';
import type { Index, Input, Query } from '../project/query';
import { isResultOf, type Change } from '../text/edit/changes';
import type { Edit } from '../text/edit/edits';
import { placeEdit, spliced } from '../text/edit/file-edits';
import { changesOf } from '../text/edit/proof';
import { Node } from '../text/tree';
import { groupBy } from '../util/grouping';

/** False if a patch would stop or start to apply, or if a built object would change in any other way. */
export function keepsBuilds(db: Database, edits: readonly Edit[]): boolean {
  const byFile = groupBy(edits, ({ source }) => source.file);
  const builds = new Set([...byFile.keys()].flatMap((file) => deploymentsUsing(db, file).map(buildIn)));
  if (builds.size === 0) return true;
  const texts = new Map<string, string>();
  for (const [file, own] of byFile) {
    const text = textOf(db, file) ?? '';
    const placed = own.map((edit) => placeEdit(edit, text));
    const result = spliced(text, placed);
    if (result === undefined) return false;
    texts.set(file, result);
  }
  const edited = new EditedDatabase(db, texts);
  const changes = changesOf(edits);
  return [...builds].every((id) => isBuiltAlike(changes, db.get(outputOfBuild, id), edited.get(outputOfBuild, id)));
}

function isBuiltAlike(changes: readonly Change[], before: Output, after: Output): boolean {
  const doubtsOf = ({ members, isIncomplete, unappliedPatches }: Output) =>
    [isIncomplete, unappliedPatches.length, ...[...members.values()].map(({ doubt }) => doubt)].join();
  return doubtsOf(before) === doubtsOf(after) && isResultOf(changes, treeOf(before), treeOf(after), true);
}

function treeOf({ members }: Output): { root: Node | undefined } {
  const objects = [...members.values()].map(({ resource }) => resource.root);
  const root = objects[0] && new Node('list', 'block', objects[0].source, -1, -1);
  return { root: root && Object.assign(root, { children: objects }) };
}

/** The workspace with other texts in some files. It parses no other file again, and takes who uses what to be unchanged. */
class EditedDatabase extends Database {
  constructor(
    private readonly base: Database,
    private readonly texts: ReadonlyMap<string, string>,
  ) {
    super(
      { read: (path) => texts.get(path), list: () => undefined, resolve: (path) => base.reader.resolve(path) },
      false,
    );
  }

  override get<Key, Value>(query: Query<Key, Value>, key: Key): Value {
    const isOfFile = [fileContent, folderEntries, yamlDocuments].some(({ id }) => id === query.id);
    return isOfFile && !this.texts.has(key as string) ? this.base.get(query, key) : super.get(query, key);
  }

  override read<Value>(input: Input<Value>): Value {
    return this.base.read(input);
  }

  override lookUp<Item>(index: Index<Item>, key: string): readonly Item[] {
    return this.base.lookUp(index, key);
  }
}
