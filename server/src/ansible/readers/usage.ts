// What the project's own playbooks and templates do, which can excuse a name that Kubespray or the inventory does not know.
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import { baseName, folderOf, isWithin } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import { append } from '../../util/grouping';
import { GroupTree } from '../inventory/groups';
import type { Inventory } from '../inventory/inventory';
import { inventorySource } from '../inventory/sources';
import type { Owner } from '../inventory/vars-files';
import type { Read } from '../jinja/reads';
import { argumentOf } from '../playbooks/tasks';
import { writtenVariables } from '../variables/precedence';
import { oneOrMany } from '../yaml';
import { mentionsInVariables } from './mentions';
import { allTasks, filesOfKind, projectOf, taskFilesOf } from './project';

const readsInInventory = defineQuery('variables that an inventory reads', (db, inventory: Inventory) => {
  const reads = new Map<string, { read: Read; by: string }[]>();
  for (const field of db.get(writtenVariables, inventory))
    for (const read of mentionsInVariables([field]).reads) append(reads, read.name, { read, by: field.name });
  return reads;
});

/** Where the project reads a variable: in playbooks, roles and templates, and in those of the inventory's variables that `counts`. */
export function projectReads(db: Database, inventory: Inventory, name: string, counts = (_by: string) => true): Read[] {
  const { reads, files } = projectOf(db);
  const inline = (db.get(readsInInventory, inventory).get(name) ?? []).filter(({ by }) => counts(by));
  const isOutside = ({ template }: Read) => !['inventory', 'vars'].includes(files.get(template.file)!.kind);
  return [...inline.map(({ read }) => read), ...(reads.get(name) ?? []).filter(isOutside)];
}

/** The names that tasks give to new groups or hosts, with `*` for each template. */
const madeByPlays = defineQuery(
  'groups or hosts that plays make',
  (db, owner: Owner): string[] => {
    const keys = owner === 'group' ? ['key', 'parents', 'group', 'groups', 'groupname'] : ['name', 'host', 'hostname'];
    const names = allTasks(db)
      .filter(({ module }) => module === 'group_by' || module === 'add_host')
      .flatMap((task) =>
        keys.flatMap((key) => [argumentOf(task, key) ?? '', ...oneOrMany(task.args.get(key)).map(({ text }) => text)]),
      );
    return [...new Set(names.flatMap((name) => name.replace(/\{[{%][^]*?[%}]\}/g, '*').match(/[\w*][\w*.-]*/g) ?? []))];
  },
  sameItems,
);

export const playsMakeAny = (db: Database, owner: Owner): boolean => db.get(madeByPlays, owner).length > 0;

export function isMadeByPlay(db: Database, owner: Owner, name: string): boolean {
  return db.get(madeByPlays, owner).some((pattern) => {
    const [head = '', ...rest] = pattern.split('*');
    return rest.length === 0 ? name === head : name.startsWith(head) && name.endsWith(rest.at(-1)!);
  });
}

const varsLoadedByPlays = defineQuery('vars files that plays load', (db) => {
  const texts = taskFilesOf(db).map((path) => textOf(db, path));
  return new Set(texts.flatMap((text) => text?.match(/\b(group|host)s?[-_.]?vars?\/[\w.-]+/gi) ?? []));
});

/** By `vars_files` or `include_vars`. `path` is a file or folder straight below group_vars or host_vars. */
export function isLoadedByPlay(db: Database, path: string): boolean {
  return db.get(varsLoadedByPlays, undefined).has(`${baseName(folderOf(path))}/${baseName(path)}`);
}

/** Vars files beside a playbook serve the inventories in the folders below it too. */
export const treeBelow = defineQuery('groups and hosts below a folder', (db, folder: string) => {
  const paths = filesOfKind(db, 'inventory').filter((path) => isWithin(folder, path));
  return new GroupTree(paths.flatMap((path) => db.get(inventorySource, path) ?? []));
});
