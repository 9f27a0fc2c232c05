// Finds the lines of an inventory that only repeat Kubespray's default.
import type { Database } from '../../project/database';
import { sameData } from '../../project/query';
import type { Edit } from '../../text/edit/edits';
import type { Field, Node } from '../../text/tree';
import { documentsOf, varsFilesOf, type Inventory } from '../inventory/inventory';
import { projectReads } from '../readers/usage';
import { removeVariable } from '../variables/edits';
import { OPAQUE, writtenVariables, type Layer } from '../variables/precedence';
import { ansibleYaml, valuesWithin } from '../yaml';
import type { Release } from './catalog/release';
import { clusterOf, type Cluster } from './cluster';
import { kubesprayTarget } from './target';

export interface Trimming {
  readonly removals: readonly { readonly field: Field; readonly edits: readonly Edit[] }[];
  /** How many lines repeat the default and must stay, because something else could apply without them. */
  readonly kept: number;
}

/** Any choice of the removals leaves every host's values as they are, in each of the inventories and their releases. */
export function trimming(db: Database, inventories: readonly Inventory[]): Trimming {
  const candidates = new Set<Field>();
  const kept = new Set<Field>();
  for (const inventory of inventories) {
    const target = db.get(kubesprayTarget, inventory);
    const releases = target?.basis === 'nearest' ? [] : (target?.releases ?? []);
    const written = db.get(writtenVariables, inventory);
    const repeating = new Set(
      written.filter((field) => releases.length > 0 && releases.every((release) => repeatsDefault(field, release))),
    );
    const needed = repeating.size > 0 ? neededAmong(db, inventory, releases, repeating) : repeating;
    for (const field of repeating) candidates.add(field);
    for (const field of written) if (!repeating.has(field) || needed.has(field)) kept.add(field);
  }
  const removals: { field: Field; edits: readonly Edit[] }[] = [];
  for (const field of candidates) {
    // Two removals from one pair of YAML's braces would overlap at the comma.
    const isInBraces = field.parent?.style === 'flow' && field.source.text[field.parent.start] === '{';
    const edits = kept.has(field) || isInBraces ? undefined : removeVariable(field);
    if (edits && !edits.some(({ reachesAliases }) => reachesAliases)) removals.push({ field, edits });
  }
  return { removals, kept: candidates.size - removals.length };
}

/** `kube_version` stays, or the next Kubespray would upgrade the cluster unasked. */
function repeatsDefault(field: Field, { variables }: Release): boolean {
  const fallback = variables.get(field.name)?.default;
  if (fallback === undefined || field.name === 'kube_version' || field.holdsUnknown) return false;
  // To Ansible, 1.0 is not 1.
  const isWholeFloat = ({ number, text }: Node) => Number.isInteger(number) && text.includes('.');
  return ![...valuesWithin(field)].some(isWholeFloat) && sameData<unknown>(field, fallback);
}

/** Those that must stay although they repeat the default. */
function neededAmong(
  db: Database,
  inventory: Inventory,
  releases: readonly Release[],
  repeating: Set<Field>,
): Set<Field> {
  const files = varsFilesOf(inventory).map((path) => db.get(ansibleYaml, path));
  const written = db.get(writtenVariables, inventory);
  const repeatedKeys = documentsOf(db, inventory).flatMap((document) => document.repeatedKeys);
  const setTwice = new Set(repeatedKeys.map(({ later }) => later));
  const varying = new Set(written.flatMap((field) => (repeating.has(field) ? [] : field.name)));
  const inVarsFiles = new Set(files.flatMap(({ root }) => root?.fields ?? []));
  const clusters = [...new Set(releases.map(({ buildsClusterGroup }) => clusterOf(db, inventory, buildsClusterGroup)))];
  const hasAssumedHost = clusters.some((cluster) => cluster.hasAssumedHost);
  const hasUnreadSource =
    ((hasAssumedHost || inventory.isLoneFile) && clusters.some(({ cohorts }) => cohorts[0]?.layers[0] === OPAQUE)) ||
    inventory.sources.some(({ isWhole }) => !isWhole) ||
    (hasAssumedHost && files.some(({ isOpaque }) => isOpaque));
  const covering = coveringAmong(clusters, repeating);

  const isProjectVariable = (reader: string) => !releases.some(({ variables }) => variables.has(reader));
  const isNeeded = (field: Field) => {
    const { name } = field;
    // Where the order of the definitions is not in view, any other value could be the one beneath.
    const isOrderUnknown = hasAssumedHost || !inVarsFiles.has(field);
    return (
      hasUnreadSource ||
      covering.has(field) ||
      setTwice.has(field) ||
      (isOrderUnknown && varying.has(name)) ||
      clusters.some(({ namesSetAbove }) => namesSetAbove.has(name)) ||
      releases.some(({ variables }) => variables.get(name)!.isDefaultLocal) ||
      projectReads(db, inventory, name, isProjectVariable).length > 0
    );
  };
  return new Set([...repeating].filter(isNeeded));
}

/** Those that lie over another value, or over a file that we cannot read, on some host. */
function coveringAmong(clusters: readonly Cluster[], repeating: ReadonlySet<Field>): Set<Field> {
  const covering = new Set<Field>();
  const visit = (layers: readonly Layer[], base: readonly Layer[]) => {
    const beneath = [...base];
    for (const layer of layers) {
      for (const field of layer.values()) {
        const differs = (lower: Layer) =>
          lower === OPAQUE || (lower.has(field.name) && !repeating.has(lower.get(field.name)!));
        if (repeating.has(field) && beneath.some(differs)) covering.add(field);
      }
      beneath.push(layer);
    }
  };
  for (const { layers, members } of clusters.flatMap(({ everyCohort }) => everyCohort)) {
    visit(layers, []);
    for (const member of members) visit(member.layers, layers);
  }
  return covering;
}
