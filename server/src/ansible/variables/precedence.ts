// Each host's effective variables, by Ansible's order of precedence.
import type { Database } from '../../project/database';
import { defineQuery } from '../../project/query';
import type { Field, Node } from '../../text/tree';
import { inlineVariables } from '../inventory/declarations';
import type { GroupTree, Host } from '../inventory/groups';
import { varsFilesOf, type Inventory } from '../inventory/inventory';
import type { VarsEntry } from '../inventory/vars-files';
import { ansibleYaml } from '../yaml';

/** The variables of one file, section or host. */
export type Layer = ReadonlyMap<string, Field>;

/** The layer of a file that we cannot read, which may define any name. */
export const OPAQUE: Layer = new Map();

export interface Definition {
  /** Absent if no file in view sets the name. */
  readonly field: Field | undefined;
  /** A file that we cannot read has the last word. */
  readonly mayBeOverridden: boolean;
}

/** Hosts whose groups give them the same variables. */
export interface Cohort {
  /** Those of the first host. The others differ only in groups that neither have variables nor were asked for. */
  readonly groups: ReadonlySet<string>;
  /** Lowest precedence first. */
  readonly layers: readonly Layer[];
  readonly members: { readonly host: Host; readonly layers: readonly Layer[] }[];
}

const REFERENCE = /^\{\{\s*([A-Za-z_]\w*)\s*\}\}$/;

export function find(layers: readonly Layer[], name: string): Definition {
  let mayBeOverridden = false;
  for (let i = layers.length - 1; i >= 0; i--) {
    const layer = layers[i]!;
    if (layer === OPAQUE) mayBeOverridden = true;
    else if (layer.has(name)) return { field: layer.get(name), mayBeOverridden };
  }
  return { field: undefined, mayBeOverridden };
}

/** The definitions that win. */
export function effectiveFields(layers: readonly Layer[]): Map<string, Field> {
  return new Map(layers.flatMap((layer) => [...layer]));
}

/** The name in a value that is just `{{ name }}`. */
export function referenceIn(node: Node): string | undefined {
  return node.isUnknown && !node.traits?.tag ? REFERENCE.exec(node.text)?.[1] : undefined;
}

export function groupLayers(db: Database, { tree, groupVars }: Inventory, groups: ReadonlySet<string>): Layer[] {
  const ordered = inOrderOfPrecedence(tree, groups);
  return [...inlineLayers(tree, ordered), ...ordered.flatMap((name) => fileLayers(db, groupVars.get(name)))];
}

/** Lowest first, so `all` leads. */
export function inOrderOfPrecedence(tree: GroupTree, groups: ReadonlySet<string>): string[] {
  const rank = (name: string) => tree.groups.get(name) ?? { depth: 1, priority: 1 };
  return [...groups].sort(
    (a, b) => rank(a).depth - rank(b).depth || rank(a).priority - rank(b).priority || (a < b ? -1 : 1),
  );
}

/** The variables that inventory files give to some groups. */
export function inlineLayers(tree: GroupTree, groups: readonly string[]): Layer[] {
  return groups.flatMap((name) => tree.groups.get(name)?.variables ?? []).filter(({ size }) => size > 0);
}

export const layerOf = (fields: readonly Field[]): Layer => new Map(fields.map((field) => [field.name, field]));

export function fileLayers(db: Database, entry: VarsEntry | undefined): Layer[] {
  return entry?.files.map((path) => db.get(fileLayer, path)) ?? [];
}

export const fileLayer = defineQuery('variables of a file', (db, path: string): Layer => {
  const { root, isOpaque } = db.get(ansibleYaml, path);
  return isOpaque ? OPAQUE : layerOf(root?.fields ?? []);
});

/** `regroup` gives a host the groups that a play adds; `distinguishing` groups set hosts apart even without variables. */
export function cohortsOf(
  db: Database,
  inventory: Inventory,
  regroup = (groups: Set<string>) => groups,
  distinguishing: readonly string[] = [],
): Cohort[] {
  const { tree, groupVars, hostVars } = inventory;
  const matters = (name: string) =>
    groupVars.has(name) || distinguishing.includes(name) || Boolean(tree.groups.get(name)?.variables.size);
  const byListings = new Map<string, Cohort>();
  const byGroups = new Map<string, Cohort>();
  for (const host of tree.hosts.values()) {
    const listings = [...host.listings.keys()].map(({ name }) => name).join('\n');
    let cohort = byListings.get(listings);
    if (!cohort) {
      const groups = regroup(tree.groupsOf(host));
      const key = [...groups].filter(matters).sort().join('\n');
      cohort = byGroups.get(key) ?? { groups, layers: groupLayers(db, inventory, groups), members: [] };
      byGroups.set(key, cohort);
      byListings.set(listings, cohort);
    }
    cohort.members.push({ host, layers: [host.variables, ...fileLayers(db, hostVars.get(host.name))] });
  }
  return [...byGroups.values()];
}

/** Every place that sets a variable, whether or not it wins. */
export const writtenVariables = defineQuery('variables as written', (db, inventory: Inventory): readonly Field[] => {
  const inVarsFiles = varsFilesOf(inventory).flatMap((path) => db.get(ansibleYaml, path).root?.fields ?? []);
  return [...new Set([...inventory.sources.flatMap(inlineVariables), ...inVarsFiles])];
});
