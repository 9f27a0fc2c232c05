// The playbooks, roles, templates and variables of a workspace, by the names that they read and set.
import type { Database } from '../../project/database';
import { fileKind } from '../../project/documents';
import { entryIn, textOf } from '../../project/files';
import { entriesIn } from '../../project/folders';
import { folderOf, joinPath } from '../../project/paths';
import { defineIndex, defineQuery } from '../../project/query';
import { groupBy } from '../../util/grouping';
import { filesIn, pathsIn } from '../folders';
import { inlineVariables } from '../inventory/declarations';
import { mayBeInventory } from '../inventory/recognition';
import { inventorySource } from '../inventory/sources';
import { placeOfVars } from '../inventory/vars-files';
import { readsIn, type Read } from '../jinja/reads';
import { templateFile } from '../jinja/template';
import { isKubespraysOwn } from '../kubespray/own-files';
import { argumentOf, fileOf, type Task } from '../playbooks/tasks';
import { ansibleYaml, oneOrMany } from '../yaml';
import { mentionsInTasks, mentionsInVariables, noMentions, type Definition, type Mentions } from './mentions';

/** `vars` is a file of group_vars or host_vars; `variables` is any other, such as a role's defaults. */
export type AnsibleFileKind = 'playbook' | 'tasks' | 'inventory' | 'vars' | 'variables' | 'template';

const ROLE_FILE = /^(.*)\/(tasks|handlers|defaults|vars|meta|templates)\//;
const HOSTS = /^ {0,4}(- +)?hosts:/m;
/** Other tools' lists have `hosts` too, but not beside one of these. */
const WORK = /^ {0,4}(- +)?((pre_|post_)?tasks|roles|vars|vars_files):/m;
const IMPORT = /^ {0,4}(- +)?(ansible\.builtin\.)?import_playbook:/m;
const TASK = /^ *- +(name|hosts|block|include\w*|import_\w+|ansible\.builtin\.\w+):/m;
const IS_LIST = /^(?:\s*(?:#.*|---.*)\r?\n)*\s*- /;

/** The folder of the role that a file is part of. */
export function roleOf(db: Database, path: string): string | undefined {
  const folder = ROLE_FILE.exec(path)?.[1];
  return folder !== undefined && db.get(isRole, folder) ? folder : undefined;
}

export const isRole = defineQuery('is a role', (db, folder: string): boolean =>
  ['tasks', 'defaults', 'meta'].some(
    (part) => entryIn(db, folder, part) && pathsIn(db, `${folder}/${part}`, /^main(\.ya?ml)?$/).length > 0,
  ),
);

/** By the file's place and content alone. Vars files and templates elsewhere are found through what names them. */
export function ansibleKindOf(db: Database, path: string): AnsibleFileKind | undefined {
  const kind = fileKind(db, path);
  if (kind === 'helm-template') return undefined;
  const text = textOf(db, path) ?? '';
  if (kind === 'data' && /^apiVersion:/m.test(text)) return undefined;
  const found = kind === 'vars' ? 'vars' : kindByContent(db, path, text);
  return found && !isKubespraysOwn(db, path) ? found : undefined;
}

function kindByContent(db: Database, path: string, text: string): AnsibleFileKind | undefined {
  if (/\.ya?ml$/.test(path)) {
    const part = roleOf(db, path) && ROLE_FILE.exec(path)![2];
    if (part) return part === 'templates' ? undefined : part === 'defaults' || part === 'vars' ? 'variables' : 'tasks';
    if (IS_LIST.test(text) && !path.includes('/templates/')) {
      if ((HOSTS.test(text) && WORK.test(text)) || IMPORT.test(text)) return 'playbook';
      return TASK.test(text) ? 'tasks' : undefined;
    }
  }
  return mayBeInventory(path, text) && db.get(inventorySource, path) ? 'inventory' : undefined;
}

const filesByKind = defineIndex<string>('Ansible files', (db, path) => {
  const key = ansibleKindOf(db, path);
  return key ? [{ key, item: path }] : [];
});

export const filesOfKind = (db: Database, kind: AnsibleFileKind): readonly string[] => db.lookUp(filesByKind, kind);

export const taskFilesOf = (db: Database): string[] => [...filesOfKind(db, 'playbook'), ...filesOfKind(db, 'tasks')];

export const allTasks = (db: Database): Task[] => taskFilesOf(db).flatMap((path) => db.get(mentionsOf, path).tasks);

export const mentionsOf = defineQuery('what a file reads and sets', (db, path: string): Mentions => {
  const kind = ansibleKindOf(db, path);
  if (kind === 'inventory') return mentionsInVariables([...new Set(inlineVariables(db.get(inventorySource, path)!))]);
  const { documents, root, isOpaque } = db.get(ansibleYaml, path);
  if (isOpaque) return noMentions();
  return kind === 'playbook' || kind === 'tasks'
    ? mentionsInTasks(documents[0]?.root)
    : mentionsInVariables(root?.fields ?? []);
});

const mentionsOfTemplate = defineQuery('what a template reads', (db, path: string): Mentions => {
  const template = db.get(templateFile, path);
  return { ...noMentions(), templates: template ? [template] : [], reads: readsIn(template) };
});

export interface Project {
  readonly files: ReadonlyMap<string, { readonly kind: AnsibleFileKind; readonly mentions: Mentions }>;
  readonly reads: ReadonlyMap<string, readonly Read[]>;
  readonly definitions: ReadonlyMap<string, readonly Definition[]>;
}

export const projectOf = (db: Database): Project => db.get(project, undefined);

const project = defineQuery('variables of the workspace', (db): Project => {
  const files = new Map<string, { kind: AnsibleFileKind; mentions: Mentions }>();
  const add = (kind: AnsibleFileKind, path: string) => {
    if (!files.has(path))
      files.set(path, { kind, mentions: db.get(kind === 'template' ? mentionsOfTemplate : mentionsOf, path) });
  };
  for (const kind of ['playbook', 'tasks', 'inventory', 'vars', 'variables'] as const)
    for (const path of filesOfKind(db, kind)) add(kind, path);
  // Discovery passes over an inventory file with a name such as `production`.
  for (const folder of new Set(filesOfKind(db, 'vars').map((path) => placeOfVars(path)!.folder)))
    for (const { name, isFolder } of entriesIn(db, folder))
      if (!isFolder && !name.includes('.') && db.get(inventorySource, `${folder}/${name}`))
        add('inventory', `${folder}/${name}`);
  const taskFiles = taskFilesOf(db);
  // Any list with names may pass for tasks, so only playbooks and roles vouch for the folders beside them.
  const homes = [...filesOfKind(db, 'playbook').map(folderOf), ...taskFiles.flatMap((path) => roleOf(db, path) ?? [])];
  for (const home of new Set(homes)) {
    for (const path of db.get(filesIn, `${home}/templates`)) add('template', path);
    for (const path of db.get(filesIn, `${home}/files`)) if (path.endsWith('.j2')) add('template', path);
    for (const path of db.get(filesIn, `${home}/vars`)) add('variables', path);
  }
  for (const path of taskFiles) for (const [kind, named] of db.get(filesNamedBy, path)) add(kind, named);

  const all = [...files.values()].map(({ mentions }) => mentions);
  const reads = all.flatMap((mentions) => mentions.reads);
  const definitions = all.flatMap((mentions) => mentions.definitions);
  return { files, reads: groupBy(reads, ({ name }) => name), definitions: groupBy(definitions, ({ name }) => name) };
});

const filesNamedBy = defineQuery('files that tasks name', (db, path: string) => {
  const home = roleOf(db, path) ?? folderOf(path);
  const existing = (kind: AnsibleFileKind, name: string | undefined) => {
    const file = name && joinPath(home, name.replace(/^\{\{ *(playbook_dir|role_path) *\}\}/, '.'));
    return file && textOf(db, file) !== undefined ? [[kind, file] as const] : [];
  };
  const tasksWith = (module: string) => db.get(mentionsOf, path).tasks.filter((task) => task.module === module);
  const varsFiles = db.get(ansibleYaml, path).items.flatMap((play) => oneOrMany(play.get('vars_files')));
  return [
    ...varsFiles.flatMap(({ text }) => existing('variables', text)),
    ...tasksWith('include_vars').flatMap((task) => existing('variables', fileOf(task))),
    ...tasksWith('template').flatMap((task) => existing('template', argumentOf(task, 'src'))),
  ];
});
