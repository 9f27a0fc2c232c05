// References as edges between places in the text, in every scope that an object is judged in.
import { placementsFrom } from '../../deploy/scopes/placements';
import { dataKey } from '../../kubernetes/data/keys';
import { innerLinksOf } from '../../kubernetes/references/inner-links';
import { outputsOf } from '../../kubernetes/references/outputs';
import { referencesOf, type Link } from '../../kubernetes/references/references';
import { selections, selectorsOf, type Selection } from '../../kubernetes/references/selectors';
import type { Resource } from '../../kubernetes/resource';
import { keysOf, nameKey } from '../../kubernetes/scope/keys';
import type { Match, Placement, Scope } from '../../kubernetes/scope/scope';
import { podLabelsOf, type Label } from '../../kubernetes/workloads/pods';
import { portNumbersOf, servicePortsAt } from '../../kubernetes/workloads/ports';
import type { Database } from '../../project/database';
import { defineIndex } from '../../project/query';
import type { Source, Span } from '../../text/source';
import type { Field, Node } from '../../text/tree';
import { rememberEach } from '../../util/memo';
import { ownSelectorsOf, termsIn } from './labels';

export interface Edge {
  readonly from: Span;
  readonly to: readonly Span[];
}

const fileKey = (file: string) => `file ${file}`;
const termKey = (key: string, value: string) => `selects ${key}=${value}`;

/** By the files that supply their text, and by the keys under which the objects that they refer to are filed. */
const placements = defineIndex('placements by file and target', (db, path) =>
  placementsFrom(db, path).flatMap(entriesOf),
);

const entriesOf = rememberEach((item: Placement) => {
  const { resource } = item;
  const keys = new Set([
    ...[...sourcesOf(resource)].map(({ file }) => fileKey(file)),
    ...referencesOf(resource).map(({ kind, name }) => nameKey(kind, name)),
    ...selectorsOf(resource).flatMap(({ picks, labels }) => labels.map((label) => picks.keyOf(...label))),
    ...termsIn(resource.root).map(({ key, value }) => termKey(key, value.text)),
  ]);
  return [...keys].map((key) => ({ key, item }));
});

/** The objects, each in one of its scopes, that a document is the whole or a part of. */
export function placementsUsing(db: Database, source: Source): Placement[] {
  return db.lookUp(placements, fileKey(source.file)).filter(({ resource }) => sourcesOf(resource).has(source));
}

/** Those that may refer to an object. Their edges tell whether they do. */
export function possibleReferrers(db: Database, target: Resource): Placement[] {
  return keysOf(target).flatMap((key) => db.lookUp(placements, key));
}

/** Those with any selector that asks for a label, be it in the reference table or not. */
export function placementsSelecting(db: Database, label: Label): readonly Placement[] {
  return db.lookUp(placements, termKey(...label));
}

export function edgesOf(db: Database, placement: Placement): Edge[] {
  const { resource } = placement;
  const scope = placement.scopeIn(db);
  return [
    ...referencesOf(resource).flatMap((link) => edgesToObject(link, scope)),
    ...selections({ resource, scope }).flatMap(edgesToSelected),
    ...edgesToOwnPods(resource),
    ...innerLinksOf(resource).map(({ node, choices }) => ({
      from: node,
      to: choices.filter(({ text }) => text === node.text),
    })),
  ];
}

function edgesToObject(link: Link, scope: Scope): Edge[] {
  const { node, keys, port } = link;
  const targets = candidatesOf(scope.find(link));
  const wanted = port?.number ?? port?.string;
  return [
    {
      from: node,
      to: targets.map((target) => outputsOf(target).find(({ name }) => name === link.name)?.node ?? target.location),
    },
    ...keys.map((key) => ({ from: key, to: targets.flatMap((target) => dataKey(target, key.text)?.key ?? []) })),
    ...(port && wanted ? [{ from: port, to: targets.flatMap((target) => servicePortsAt(target, wanted)) }] : []),
  ];
}

function edgesToSelected({ picks, node, ports, match }: Selection): Edge[] {
  const targets = candidatesOf(match);
  const labelsLike = ({ name }: Field) => targets.flatMap((target) => picks.labelsOf(target)?.get(name) ?? []);
  const portsLike = (port: Node) =>
    targets.flatMap(port.number ? portNumbersOf : picks.portNamesOf).filter(({ text }) => text === port.text);
  return [
    ...node.fields.map((label) => ({ from: withKey(label), to: labelsLike(label).map(withKey) })),
    ...ports.map((port) => ({ from: port, to: portsLike(port) })),
  ];
}

function edgesToOwnPods(workload: Resource): Edge[] {
  return ownSelectorsOf(workload)
    .flatMap(termsIn)
    .flatMap(({ key, value }) => {
      const label = podLabelsOf(workload)?.get(key);
      return label?.text === value.text ? { from: withKey(value), to: [withKey(label)] } : [];
    });
}

function candidatesOf(match: Match): readonly Resource[] {
  return match.is === 'unknown' ? match.standIns : match.resources;
}

function withKey(field: Node): Span {
  return field.source.span(field.key.start, field.end);
}

/** The documents that supply its text. */
export const sourcesOf = rememberEach((resource: Resource): ReadonlySet<Source> => {
  const found = new Set<Source>();
  const visit = (node: Node): void => {
    found.add(node.source);
    if (!node.traits?.aliasOf) node.children.forEach(visit);
  };
  visit(resource.root);
  return found;
});
