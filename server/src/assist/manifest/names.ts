// Completion of what other objects in scope define: their names, keys, ports and labels.
import { LooseScope } from '../../deploy/scopes/loose-scope';
import { dataKeysOf } from '../../kubernetes/data/keys';
import { innerLinksOf } from '../../kubernetes/references/inner-links';
import { kindsCreating, outputsOf } from '../../kubernetes/references/outputs';
import { referencesOf, type Link } from '../../kubernetes/references/references';
import { selectorsOf, WORKLOADS, type Selectable, type Selector } from '../../kubernetes/references/selectors';
import { keysMadeBy } from '../../kubernetes/references/target-keys';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace, type Scope } from '../../kubernetes/scope/scope';
import { SERVING_KINDS } from '../../kubernetes/workloads/pods';
import type { Node } from '../../text/tree';
import type { Cursor } from '../assistant';
import type { Draft } from './draft';
import { placementsUsing } from './edges';
import { ownSelectorsOf } from './labels';
import type { Suggestion } from './suggestion';

const MAX_OBJECTS = 200;
const LAST_RANK = 9;

interface Ranked {
  readonly resource: Resource;
  /** Nearer ones have a lower rank. */
  readonly rank: number;
}

type Finder = (kind: string, namespace?: string) => Ranked[];

export function namesInScope({ db, file }: Cursor, { node, isKey, original }: Draft, resource: Resource): Suggestion[] {
  const overlays = new Set(
    placementsUsing(db, original)
      .map((placement) => placement.scopeIn(db))
      .filter(({ name }) => name !== undefined),
  );
  const scopes = overlays.size > 0 ? [...overlays] : [new LooseScope(db, file)];
  // An overlay may move every object to another namespace.
  const inView: Finder = (kind, namespace) =>
    scopes.flatMap((scope) => objectsOf(scope, kind, scope.name === undefined ? namespace : undefined));
  const workloads = () => SERVING_KINDS.flatMap((kind) => inView(kind, resource.namespace));

  // A Service's selector is no row's while a key is being typed, as that has no value yet.
  if (resource.kind === 'Service' && node.parent === resource.root.at('spec', 'selector'))
    return labels(workloads(), node, isKey, WORKLOADS);
  const itself = { resource, rank: 0 };
  if (ownSelectorsOf(resource).some((selector) => selector.get('matchLabels') === node.parent))
    return labels([itself], node, isKey, WORKLOADS);
  for (const selector of selectorsOf(resource)) {
    const candidates = () => (selector.picks === WORKLOADS ? workloads() : inView('Service', resource.namespace));
    if (selector.node === node.parent) return labels(candidates(), node, isKey, selector.picks);
    if (!isKey && selector.ports.includes(node)) return portNames(candidates(), selector);
  }
  if (isKey) return [];
  const inner = innerLinksOf(resource).find((link) => link.node === node);
  if (inner) return inner.choices.flatMap(({ string }) => suggest(string, itself));
  if (node.name === 'namespace') return names(inView('Namespace'));
  const link = referencesOf(resource).find((each) => [each.node, each.port, ...each.keys].includes(node));
  return link ? targetsOf(link, node, inView) : [];
}

/** The names that a reference may give; or, where it gives one, that object's keys or ports. */
function targetsOf(link: Link, node: Node, inView: Finder): Suggestion[] {
  const { kind, name, namespace, group } = link;
  const candidates = inView(kind, namespace).filter(({ resource }) => (group ?? resource.group) === resource.group);
  const creators = kindsCreating(kind).flatMap((creator) => inView(creator, namespace));
  if (link.node === node) return [...names(candidates), ...creators.flatMap((found) => namesMadeBy(found, kind))];
  const namesakes = candidates.filter(({ resource }) => resource.writtenName === name || resource.name === name);
  const nearest = Math.min(...namesakes.map(({ rank }) => rank));
  return [
    ...namesakes.filter(({ rank }) => rank === nearest).flatMap((found) => partsOf(found, link, node)),
    ...creators.flatMap((found) =>
      (keysMadeBy(found.resource, kind, name) ?? []).flatMap((key) => suggest(key, found)),
    ),
  ];
}

/** From the nearest outwards. */
function objectsOf(scope: Scope, kind: string, namespace: string | undefined): Ranked[] {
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

function names(objects: readonly Ranked[]): Suggestion[] {
  return objects.flatMap((found) => suggest(found.resource.writtenName, found));
}

function namesMadeBy(found: Ranked, wanted: string): Suggestion[] {
  return outputsOf(found.resource).flatMap(({ kind, name, isUnknownName }) =>
    isUnknownName || kind !== wanted ? [] : suggest(name, found),
  );
}

function partsOf(found: Ranked, link: Link, node: Node): Suggestion[] {
  if (link.port !== node) return dataKeysOf(found.resource).flatMap(({ name }) => suggest(name, found));
  const ports = found.resource.root.select(node.name === 'name' ? 'spec.ports[].name' : 'spec.ports[].port');
  return ports.flatMap((port) => suggest(port.number ?? port.string, found));
}

function portNames(candidates: readonly Ranked[], { picks, labels: wanted }: Selector): Suggestion[] {
  return candidates
    .filter(({ resource }) => wanted.every(([key, value]) => picks.labelsOf(resource)?.get(key)?.text === value))
    .flatMap((found) => picks.portNamesOf(found.resource).flatMap(({ string }) => suggest(string, found)));
}

/** Of the candidates that the rest of the selector leaves. */
function labels(candidates: readonly Ranked[], typed: Node, isKey: boolean, picks: Selectable): Suggestion[] {
  const others = typed.parent!.fields.filter((label) => label !== typed);
  return candidates.flatMap((found) => {
    const own = picks.labelsOf(found.resource);
    if (!own || others.some(({ name, text }) => own.get(name)?.text !== text)) return [];
    if (!isKey) return suggest(own.get(typed.name!)?.string, found);
    return own.fields
      .filter(({ name }) => !typed.parent!.field(name))
      .flatMap(({ name }) => suggest(name, found, 'field'));
  });
}

function suggest(
  value: string | number | undefined,
  { resource, rank }: Ranked,
  kind: Suggestion['kind'] = 'reference',
): Suggestion[] {
  return value === undefined ? [] : [{ value, kind, rank, detail: resource.label }];
}
