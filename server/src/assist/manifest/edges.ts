// References as edges between places in the text, in every scope that an object is judged in.
import { dataKey } from '../../kubernetes/data-keys';
import { productsOf } from '../../kubernetes/makers';
import { placementsFrom } from '../../kubernetes/placements';
import { podLabelsOf, podTemplateOf, selectorOf } from '../../kubernetes/pods';
import { portNamesOf, servicePortsAt } from '../../kubernetes/ports';
import { referencesOf } from '../../kubernetes/references';
import type { Resource } from '../../kubernetes/resource';
import type { Match, Placement } from '../../kubernetes/scope';
import { keysOf, nameKey, podLabelKey } from '../../kubernetes/scope-keys';
import type { Database } from '../../project/database';
import { defineIndex, type IndexEntry } from '../../project/query';
import type { Source, Span } from '../../text/source';
import type { Node } from '../../text/tree';

export interface Edge {
  readonly from: Span;
  readonly to: readonly Span[];
}

const fileKey = (file: string) => `file ${file}`;
const sourcesByResource = new WeakMap<Resource, ReadonlySet<Source>>();
const entriesByPlacement = new WeakMap<Placement, readonly IndexEntry<Placement>[]>();

/** By the files that supply their text, and by the keys under which the objects that they refer to are filed. */
const placements = defineIndex('placements by file and target', (db, path) =>
  placementsFrom(db, path).flatMap((item) => {
    let entries = entriesByPlacement.get(item);
    if (!entries) {
      const { resource } = item;
      const files = [...sourcesOf(resource)].map(({ file }) => fileKey(file));
      const targets = [...referencesOf(resource).map(({ kind, name }) => nameKey(kind, name)), ...(selectorOf(resource) ?? []).map((label) => podLabelKey(...label))];
      entriesByPlacement.set(item, (entries = [...new Set([...files, ...targets])].map((key) => ({ key, item }))));
    }
    return entries;
  }),
);

/** The objects, each in one of its scopes, that a document is the whole or a part of. */
export function placementsUsing(db: Database, source: Source): Placement[] {
  return db.lookUp(placements, fileKey(source.file)).filter(({ resource }) => sourcesOf(resource).has(source));
}

/** Those that may refer to an object. Their edges tell whether they do. */
export function possibleReferrers(db: Database, target: Resource): Placement[] {
  return keysOf(target).flatMap((key) => db.lookUp(placements, key));
}

export function edgesOf(db: Database, placement: Placement): Edge[] {
  const { resource } = placement;
  const scope = placement.scopeIn(db);
  const edges: Edge[] = [];
  for (const link of referencesOf(resource)) {
    const targets = candidatesOf(scope.find(link));
    const wanted = link.port?.number ?? link.port?.string;
    edges.push({ from: link.node, to: targets.map((target) => productsOf(target).find(({ name }) => name === link.name)?.node ?? target.location) });
    for (const key of link.keys ?? []) edges.push({ from: key, to: targets.flatMap((target) => dataKey(target, key.text)?.key ?? []) });
    if (link.port && wanted) edges.push({ from: link.port, to: targets.flatMap((target) => servicePortsAt(target, wanted)) });
  }
  const selector = selectorOf(resource);
  if (!selector) return edges;
  const workloads = candidatesOf(scope.podsWith(selector, resource.namespace));
  for (const label of resource.root.select('spec.selector.*')) {
    edges.push({ from: withKey(label), to: workloads.map((workload) => podLabelsOf(workload)?.get(label.name!)).flatMap((own) => (own ? withKey(own) : [])) });
  }
  for (const port of resource.root.select('spec.ports[].targetPort')) {
    const declared = (workload: Resource) => (port.number ? (podTemplateOf(workload)?.select('spec.containers[].ports[].containerPort') ?? []) : portNamesOf(workload));
    edges.push({ from: port, to: workloads.flatMap(declared).filter(({ text }) => text === port.text) });
  }
  return edges;
}

function candidatesOf({ resources, standIns = [] }: Match): Resource[] {
  return [...resources, ...standIns];
}

function withKey(field: Node): Span {
  return field.source.span(field.key.start, field.end);
}

function sourcesOf(resource: Resource): ReadonlySet<Source> {
  let sources = sourcesByResource.get(resource);
  if (sources) return sources;
  const found = new Set<Source>();
  const visit = (node: Node): void => {
    found.add(node.source);
    if (!node.traits?.aliasOf) node.children.forEach(visit);
  };
  visit(resource.root);
  sourcesByResource.set(resource, (sources = found));
  return sources;
}
