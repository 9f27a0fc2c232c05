// What the owner's own playbooks and templates do, which can excuse a name that Kubespray or the inventory does not know.
import type { Database } from '../../project/database';
import { fileKind } from '../../project/documents';
import { folderEntries, textOf } from '../../project/files';
import { baseName, folderOf, isWithin } from '../../project/paths';
import { defineIndex, defineQuery } from '../../project/query';
import { GroupTree } from '../inventory/groups';
import type { Inventory } from '../inventory/inventory';
import { conditionsIn, takesText, templatesIn, usesIn, type Use } from '../jinja/reads';
import { isKubespraysOwn } from '../kubespray/own-files';
import { mayBeInventory } from '../inventory/recognition';
import { inventorySource } from '../inventory/sources';
import { valuesWithin, writtenVariables } from '../variables/precedence';

/** The one key of an index that is only ever read whole. */
const EVERY = '';
const TASKS = /^ *- +(name|hosts|import_playbook|include\w*|ansible\.builtin\.\w+):/m;
const MAKES_GROUPS = /\b(?:group_by|add_host):(.*(?:\n.*){0,5})/g;

function tasksText(db: Database, path: string): string | undefined {
  const text = /\.ya?ml$/.test(path) && fileKind(db, path) === 'data' ? textOf(db, path) : undefined;
  return text !== undefined && !/^apiVersion:/m.test(text) && TASKS.test(text) && !isKubespraysOwn(db, path)
    ? text
    : undefined;
}

/** Whether each use takes a string in place of a boolean, by the variable's name. */
const usesInTasks = defineIndex<boolean>('variables that tasks read', (db, path) => {
  const text = tasksText(db, path);
  if (text === undefined) return [];
  const templates = `${folderOf(folderOf(path))}/templates`;
  const folder = path.endsWith('/tasks/main.yml') ? templates : `${folderOf(path)}/templates`;
  const rendered = text.includes('template')
    ? (db.get(folderEntries, folder) ?? []).map(({ name }) => textOf(db, `${folder}/${name}`) ?? '')
    : [];
  const uses = [...conditionsIn(text), ...[text, ...rendered].flatMap(templatesIn)].flatMap(usesIn);
  return uses.map((use) => ({ key: use.name, item: takesText(use) }));
});

const inventoryFiles = defineIndex<string>('inventory files', (db, path) => {
  const isInventory =
    fileKind(db, path) !== 'vars' && mayBeInventory(path, textOf(db, path) ?? '') && db.get(inventorySource, path);
  return isInventory ? [{ key: EVERY, item: path }] : [];
});

/** The names of groups that plays make, with `*` for each template. */
const groupsMadeByPlays = defineIndex<string>('groups that plays make', (db, path) => {
  const tasks = [...(tasksText(db, path) ?? '').matchAll(MAKES_GROUPS)];
  const names = tasks.flatMap(([, task]) => /\b(?:key|groups?|groupname)[:=]\s*(.+)/.exec(task!)?.[1] ?? []);
  return names
    .flatMap((name) => name.replace(/\{\{.*?\}\}/g, '*').match(/[\w*][\w*.-]*/g) ?? [])
    .map((item) => ({ key: EVERY, item }));
});

/** By the likes of `group_vars/NAME.yml`, as `vars_files` and `include_vars` name them. */
const varsLoadedByPlays = defineIndex<true>('vars files that plays load', (db, path) =>
  (tasksText(db, path)?.match(/\b(group|host)s?[-_.]?vars?\/[\w.-]+/gi) ?? []).map((key) => ({ key, item: true })),
);

const usesInInventory = defineQuery('variables that an inventory reads', (db, inventory: Inventory) => {
  const uses = new Map<string, (Use & { by: string })[]>();
  for (const field of db.get(writtenVariables, inventory)) {
    for (const use of [...valuesWithin(field)].flatMap((node) =>
      node.isUnknown ? templatesIn(node.text).flatMap(usesIn) : [],
    )) {
      if (!uses.has(use.name)) uses.set(use.name, []);
      uses.get(use.name)!.push({ ...use, by: field.name });
    }
  }
  return uses;
});

/** One entry for each place where the owner's files read a variable: whether a string serves as a boolean there. */
export function ownersUses(
  db: Database,
  inventory: Inventory,
  name: string,
  counts = (_reader: string) => true,
): readonly boolean[] {
  const inline = db.get(usesInInventory, inventory).get(name) ?? [];
  return [...inline.filter(({ by }) => counts(by)).map(takesText), ...db.lookUp(usesInTasks, name)];
}

export function isMadeByPlay(db: Database, group: string): boolean {
  return db.lookUp(groupsMadeByPlays, EVERY).some((pattern) => {
    const [head = '', ...rest] = pattern.split('*');
    return rest.length === 0 ? group === head : group.startsWith(head) && group.endsWith(rest.at(-1)!);
  });
}

/** `path` is a file or folder straight below group_vars or host_vars. */
export function isLoadedByPlay(db: Database, path: string): boolean {
  return db.lookUp(varsLoadedByPlays, `${baseName(folderOf(path))}/${baseName(path)}`).length > 0;
}

/** Vars files beside a playbook serve the inventories in the folders below it too. */
export const treeBelow = defineQuery('groups and hosts below a folder', (db, folder: string) => {
  const paths = db.lookUp(inventoryFiles, EVERY).filter((path) => isWithin(folder, path));
  return new GroupTree(paths.flatMap((path) => db.get(inventorySource, path) ?? []));
});
