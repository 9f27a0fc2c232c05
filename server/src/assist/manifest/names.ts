// Completion of what other objects in scope define: their names, keys, ports and labels.
import { dataKeysOf } from '../../kubernetes/data/keys';
import { LooseScope } from '../../deploy/scopes/loose-scope';
import { kindsCreating, outputsOf } from '../../kubernetes/references/outputs';
import { keysMadeBy } from '../../kubernetes/references/target-keys';
import { referencesOf, type Link } from '../../kubernetes/references/references';
import { selectAll, type SelectorRow } from '../../kubernetes/references/rows';
import { selectorsOf } from '../../kubernetes/references/selectors';
import { selectorOf, SERVING_KINDS } from '../../kubernetes/workloads/pods';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace, type Scope } from '../../kubernetes/scope/scope';
import type { Node } from '../../text/tree';
import type { Cursor } from '../assistant';
import type { Draft } from './draft';
import { placementsUsing } from './edges';
import { innerLinksOf } from '../../kubernetes/references/inner-links';
import type { Offer } from './offer';
import { labelsFor, ownSelectorsOf, portNamesFor } from './labels';

const MAX_OBJECTS = 200;
const LAST_RANK = 9;

interface Seen {
  readonly resource: Resource;
  /** Nearer ones have a lower rank. */
  readonly rank: number;
}

export function namesInScope({ db, file }: Cursor, { node, isKey, original }: Draft, resource: Resource): Offer[] {
  const overlays = new Set(
    placementsUsing(db, original)
      .map((placement) => placement.scopeIn(db))
      .filter(({ name }) => name !== undefined),
  );
  const scopes = overlays.size > 0 ? [...overlays] : [new LooseScope(db, file)];
  // An overlay may move every object to another namespace.
  const inView = (kind: string, namespace?: string) =>
    scopes.flatMap((scope) => objectsOf(scope, kind, scope.name === undefined ? namespace : undefined));
  const workloads = () => SERVING_KINDS.flatMap((kind) => inView(kind, resource.namespace));

  if (resource.kind === 'Service' && node.parent === resource.root.at('spec', 'selector'))
    return labels(workloads(), node, isKey);
  const itself = { resource, rank: 0 };
  if (ownSelectorsOf(resource).some((selector) => selector.get('matchLabels') === node.parent))
    return labels([itself], node, isKey);
  for (const { row, node: selector } of selectorsOf(resource)) {
    const candidates = () => (row.selects === 'pods' ? workloads() : inView('Service', resource.namespace));
    if (selector === node.parent) return labels(candidates(), node, isKey, row.selects);
    if (!isKey && selectAll(resource.root, row.portsAt).includes(node))
      return portNames(candidates(), selector, row.selects);
  }
  if (isKey) return [];
  const inner = innerLinksOf(resource).find((link) => link.node === node);
  if (inner) return inner.choices.flatMap(({ string }) => offer(string, itself));
  if (node.name === 'namespace') return names(inView('Namespace'));
  if (node.name === 'targetPort' && selectorOf(resource))
    return portNames(workloads(), resource.root.at('spec', 'selector')!, 'pods');
  const link = referencesOf(resource).find(
    (other) => other.node === node || other.port === node || other.keys.includes(node),
  );
  if (!link) return [];
  const candidates = inView(link.kind, link.namespace).filter(
    (seen) => (link.group ?? seen.resource.group) === seen.resource.group,
  );
  const creators = kindsCreating(link.kind).flatMap((kind) => inView(kind, link.namespace));
  if (link.node === node) return [...names(candidates), ...creators.flatMap((seen) => namesMadeBy(seen, link.kind))];
  const madeKeys = creators.flatMap((seen) =>
    (keysMadeBy(seen.resource, link.kind, link.name) ?? []).flatMap((key) => offer(key, seen)),
  );
  const namesakes = candidates.filter(
    (seen) => seen.resource.writtenName === link.name || seen.resource.name === link.name,
  );
  const nearest = Math.min(...namesakes.map(({ rank }) => rank));
  return [
    ...namesakes.filter(({ rank }) => rank === nearest).flatMap((seen) => partsOf(seen, link, node)),
    ...madeKeys,
  ];
}

/** From the nearest outwards. */
function objectsOf(scope: Scope, kind: string, namespace: string | undefined): Seen[] {
  const ranks = new Map<Resource, number>();
  for (let rank = 0; rank <= LAST_RANK && ranks.size < MAX_OBJECTS; rank++) {
    const { resources } = scope.ofKind(
      kind,
      (candidate) => !ranks.has(candidate) && mayShareNamespace(candidate, namespace),
    );
    if (resources.length === 0) break;
    for (const resource of resources.slice(0, MAX_OBJECTS)) ranks.set(resource, rank);
  }
  return [...ranks].map(([resource, rank]) => ({ resource, rank }));
}

function names(objects: readonly Seen[]): Offer[] {
  return objects.flatMap((seen) => offer(seen.resource.writtenName, seen));
}

function namesMadeBy(seen: Seen, wanted: string): Offer[] {
  return outputsOf(seen.resource).flatMap(({ kind, name, isUnknownName }) =>
    isUnknownName || kind !== wanted ? [] : offer(name, seen),
  );
}

function partsOf(seen: Seen, link: Link, node: Node): Offer[] {
  if (link.port !== node) return dataKeysOf(seen.resource).flatMap(({ name }) => offer(name, seen));
  const ports = seen.resource.root.select(node.name === 'name' ? 'spec.ports[].name' : 'spec.ports[].port');
  return ports.flatMap((port) => offer(port.number ?? port.string, seen));
}

function portNames(candidates: readonly Seen[], selector: Node, selects: SelectorRow['selects']): Offer[] {
  return candidates
    .filter(({ resource }) =>
      selector.fields.every(({ name, text }) => labelsFor(selects, resource)?.get(name)?.text === text),
    )
    .flatMap((seen) => portNamesFor(selects, seen.resource).flatMap(({ string }) => offer(string, seen)));
}

/** Of the candidates that the rest of the selector leaves. */
function labels(
  candidates: readonly Seen[],
  typed: Node,
  isKey: boolean,
  selects: SelectorRow['selects'] = 'pods',
): Offer[] {
  const others = typed.parent!.fields.filter((label) => label !== typed);
  return candidates.flatMap((seen) => {
    const own = labelsFor(selects, seen.resource);
    if (!own || others.some(({ name, text }) => own.get(name)?.text !== text)) return [];
    if (!isKey) return offer(own.get(typed.name!)?.string, seen);
    return own.fields
      .filter(({ name }) => !typed.parent!.field(name))
      .flatMap(({ name }) => offer(name, seen, 'field'));
  });
}

function offer(
  value: string | number | undefined,
  { resource, rank }: Seen,
  kind: Offer['kind'] = 'reference',
): Offer[] {
  return value === undefined ? [] : [{ value, kind, rank, detail: resource.label }];
}
