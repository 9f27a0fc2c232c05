// A kustomization's file, and the files and folders that it names.
import { roleOf } from '../../kubernetes/classify';
import type { Database } from '../../project/database';
import { yamlDocuments } from '../../project/documents';
import { fileContent, folderEntries, isFile } from '../../project/files';
import { entriesIn, rootAround } from '../../project/folders';
import { folderOf, isWithin, joinPath } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import type { Node } from '../../text/tree';
import { isSound } from '../../text/yaml/document';
import { parseEmbedded } from '../../text/yaml/embedded';
import { itemsAt, textAt } from '../trees';
import { kustomizationSchema, withProperKeys } from './format';
import { pathEntriesOf } from './path-entries';
import { basesOf, downloadHolding } from './remote-bases';

export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const REMOTE = /^([a-z+]+:\/\/|git::|[\w.-]+@[\w.-]+[:/]|[a-z\d-]+(\.[a-z\d-]+)*\.(com|org|io|net|dev)[:/][^/]+\/)/i;

/** What one level of a build is to do: a kustomization as it is written, or as Flux or Argo CD edits it. */
export interface Plan {
  /** Paths are relative to it. */
  readonly folder: string;
  readonly root: Node;
  readonly file: string;
  /** Its text is broken or a template, so it tells only roughly what is built. */
  readonly isApproximate: boolean;
  /** The changes to it come from an object that may mean another repository or revision. */
  readonly isPresumed?: boolean;
}

export type Location = (
  | { readonly is: 'file' | 'missing' | 'bare folder'; readonly path: string }
  /** `path` is the kustomization's file. */
  | { readonly is: 'kustomization'; readonly path: string }
  | { readonly is: 'remote' | 'outside the workspace' | 'a placeholder' | 'unreadable' }
) & {
  /** Of a remote entry, be it downloaded or not. */
  readonly address?: string;
};

export function isKustomizationFile(path: string): boolean {
  return path.endsWith('/kustomization.yaml') || path.endsWith('/kustomization.yml') || path.endsWith('/Kustomization');
}

export const kustomizationIn = defineQuery('kustomization of a folder', (db, folder: string): string | undefined => {
  const [name] = kustomizationNamesIn(db, folder);
  return name && joinPath(folder, name);
});

/** Undefined for an empty file, and for a Flux object that merely has this file name. */
export const planOf = defineQuery('plan of a kustomization', (db, file: string): Plan | undefined => {
  const document = db.get(yamlDocuments, file).find(({ root }) => root !== undefined);
  if (document?.root?.kind !== 'map' || roleOf(document) !== 'kustomization') return undefined;
  const root = withProperKeys(document.root, kustomizationSchema());
  return { file, folder: folderOf(file), root, isApproximate: !isSound(document) };
});

/** The kustomizations of a folder. Kustomize takes only one. */
export function kustomizationNamesIn(db: Database, folder: string): string[] {
  return entriesIn(db, folder)
    .filter(({ name, isFolder }) => !isFolder && KUSTOMIZATION_NAMES.includes(name))
    .map(({ name }) => name);
}

/** Kustomize refuses one that has no more than its header. */
export function isEmptyKustomization(db: Database, file: string): boolean {
  const plan = db.get(planOf, file);
  if (!plan) return db.get(yamlDocuments, file).every((document) => isSound(document) && !document.root);
  return (
    !plan.isApproximate &&
    plan.root.fields.every(({ name, isNull }) => isNull || name === 'apiVersion' || name === 'kind')
  );
}

export function isComponent({ root }: Plan): boolean {
  return textAt(root, 'kind') === 'Component';
}

export function locate(db: Database, folder: string, entry: Node, written = entry.text): Location {
  if (entry.isUnknown || entry.kind !== 'scalar') return { is: 'a placeholder' };
  const path = joinPath(folder, written);
  const top = downloadHolding(db, folder) ?? rootAround(db, folder);
  if (written.startsWith('/') || !isWithin(top, path)) return { is: 'outside the workspace' };
  const found = whatIsAt(db, path);
  if (found || !REMOTE.test(written)) return found ?? { is: 'missing', path };
  const downloaded = basesOf(db)?.find(written);
  return { ...((downloaded && whatIsAt(db, downloaded)) || { is: 'remote' }), address: written };
}

function whatIsAt(db: Database, path: string): Location | undefined {
  const content = db.get(fileContent, path);
  if (content !== undefined) return typeof content === 'string' ? { is: 'file', path } : { is: 'unreadable' };
  const kustomization = db.get(kustomizationIn, path);
  if (kustomization !== undefined) return { is: 'kustomization', path: kustomization };
  if (db.get(folderEntries, path)) return { is: 'bare folder', path };
  // Asked last, so that a build does not depend on the listing above each of its bases.
  return isFile(db, path) ? { is: 'file', path } : undefined;
}

/** Some fields take either a file's name or its content. */
export function isInline(entry: Node): boolean {
  return /\n|:\s/.test(entry.text.trim());
}

export function resourceEntries({ root }: Plan): Node[] {
  return [...itemsAt(root, 'resources'), ...itemsAt(root, 'bases')];
}

/** The kustomizations that one builds on. */
export const includedBy = defineQuery<string, readonly string[]>(
  'included kustomizations',
  (db, file) => {
    const plan = db.get(planOf, file);
    if (!plan) return [];
    const plugins = pluginEntries(plan).filter((entry) => !isInline(entry));
    return [...resourceEntries(plan), ...itemsAt(plan.root, 'components'), ...plugins]
      .map((entry) => locate(db, plan.folder, entry))
      .flatMap((found) => (found.is === 'kustomization' ? found.path : []));
  },
  sameItems,
);

/** A kustomization and all that it builds on. Builds ask this before they follow an entry, so none depends on itself. */
export const reachedFrom = defineQuery<string, ReadonlySet<string>>(
  'reached kustomizations',
  (db, file) => {
    const reached = new Set([file]);
    for (const each of reached) for (const next of db.get(includedBy, each)) reached.add(next);
    return reached;
  },
  (a, b) => sameItems([...a], [...b]),
);

export const filesOf = defineQuery<string, readonly string[]>(
  'files that a kustomization names',
  (db, file) => {
    const plan = isKustomizationFile(file) ? db.get(planOf, file) : undefined;
    return plan ? filesOfPlan(db, plan) : [];
  },
  sameItems,
);

/** Every file that a plan names. A folder is given as its kustomization. */
export function filesOfPlan(db: Database, plan: Plan): string[] {
  const fileAt = (entry: Node, written = entry.text) => {
    const found = isInline(entry) ? undefined : locate(db, plan.folder, entry, written);
    return found?.is === 'file' || found?.is === 'kustomization' ? [found.path] : [];
  };
  const plugins = pluginEntries(plan)
    .flatMap((entry) =>
      isInline(entry) ? parseEmbedded(entry) : fileAt(entry).flatMap((path) => db.get(yamlDocuments, path)),
    )
    .flatMap((document) => document.root ?? []);
  return pathEntriesOf(plan.root, plugins).flatMap(({ entry, written }) => fileAt(entry, written));
}

function pluginEntries({ root }: Plan): Node[] {
  return ['generators', 'transformers', 'validators'].flatMap((name) => itemsAt(root, name));
}
