// Reads the references of an object, as the table describes them.
import type { Node } from '../../text/tree';
import type { Resource } from '../resource';
import { podTemplateOf } from '../workloads/pods';
import { byKind, entriesOf, kindsIn, PODS, selectAll, type GroupKind, type ReferenceRow } from './rows';
import { SUBJECTS } from './table';

export interface Reference {
  readonly kind: string;
  readonly name: string;
  /** Left out, here or in a candidate, it matches any. */
  readonly namespace?: string | undefined;
  /** Left out, it matches any. */
  readonly group?: string | undefined;
}

/** A reference where it is written. It can be handed to `Scope.find` as it is. */
export interface Link extends Reference {
  readonly row: ReferenceRow;
  /** The name. */
  readonly node: Node;
  /** The map that holds the name. */
  readonly holder: Node;
  /** The kind and the namespace, where the referrer spells them out. */
  readonly kindNode: Node | undefined;
  readonly namespaceNode: Node | undefined;
  /** The keys that it reads from a ConfigMap or Secret. */
  readonly keys: readonly Node[];
  /** A Service port's number or name. */
  readonly port: Node | undefined;
  /** The referrer works without its target. */
  readonly optional: boolean;
}

export const REFERENCE_ROWS = SUBJECTS.flatMap(({ references = [] }) => references);

const CLUSTER_WIDE = new Set(SUBJECTS.flatMap(({ clusterWide }) => entriesOf(clusterWide)));
/** With the fields of a pod's `spec` at which each starts, as most pods have few of those. */
const POD_ROWS = REFERENCE_ROWS.filter(({ from }) => from === PODS).map((row) => ({
  row,
  starts: [...new Set(entriesOf(row.at ?? row.nameAt).map((path) => path.split(/\W/)[0]!))],
}));
const rowsOf = byKind(REFERENCE_ROWS);
const linksByResource = new WeakMap<Resource, readonly Link[]>();

/** The references whose kind and name are known. A selector is none: see `selectorsOf`. */
export function referencesOf(referrer: Resource): readonly Link[] {
  const known = linksByResource.get(referrer);
  if (known) return known;
  const links: Link[] = [];
  const pod = podTemplateOf(referrer)?.get('spec');
  for (const row of rowsOf(referrer)) read(row, referrer.root, referrer, links);
  if (pod)
    for (const { row, starts } of POD_ROWS) if (starts.some((name) => pod.field(name))) read(row, pod, referrer, links);
  if (links.length > 0) linksByResource.set(referrer, links);
  return links;
}

const sharedRowsOf = byKind(REFERENCE_ROWS.filter(({ isShared }) => isShared));

/** Those to what a whole cluster shares. Cheap for the kinds that have none. */
export function sharedReferencesOf(referrer: Resource): readonly Link[] {
  return sharedRowsOf(referrer).length > 0 ? referencesOf(referrer).filter(({ row }) => row.isShared) : [];
}

/** Those that a rule judges; without one, those of the `reference` family. */
export function referencesJudgedBy(referrer: Resource, rule?: ReferenceRow['rule']): Link[] {
  return referencesOf(referrer).filter(({ row }) => row.rule === rule && (rule ?? row.effect) !== undefined);
}

/** What follows when a reference finds nothing, as a sentence. */
export function consequenceOf({ row: { effect = '' } }: Link): string {
  return `${effect.charAt(0).toUpperCase()}${effect.slice(1)}.`;
}

export const isClusterWide = (kind: string): boolean => CLUSTER_WIDE.has(kind);

function read(row: ReferenceRow, start: Node, referrer: Resource, links: Link[]): void {
  for (const holder of row.at === undefined ? [start] : selectAll(start, row.at)) {
    for (const field of entriesOf(row.nameAt ?? 'name')) {
      const written = holder.get(field);
      if (written && (row.when?.(holder, referrer) ?? true)) readNames(row, holder, written, referrer, links);
    }
  }
}

/** `written` is one name or a list of them. */
function readNames(row: ReferenceRow, holder: Node, written: Node, referrer: Resource, links: Link[]): void {
  const target = targetOf(row, holder);
  if (!target) return;
  const { kind, group } = target;
  const [kindNode, namespaceNode] = [fieldOf(holder, row.kindAt), fieldOf(holder, row.namespaceAt)];
  const [keys, [port]] = [selectAll(holder, row.keysAt), selectAll(holder, row.portAt)];
  const flag = row.optional === true ? undefined : fieldOf(holder, row.optional);
  const optional = row.optional === true || (flag !== undefined && flag.boolean !== false);
  const implied = row.defaultNamespace ? undefined : referrer.namespace;
  const usual = namespaceNode && namespaceNode.string !== '' ? namespaceNode.string : implied;
  for (const node of written.kind === 'list' ? written.items : [written]) {
    if (!node.string) continue;
    for (const { name, namespace: own } of row.parse?.(node.string) ?? [{ name: node.string }]) {
      const namespace = isClusterWide(kind) ? undefined : (own ?? usual);
      links.push({ row, kind, group, name, namespace, node, holder, kindNode, namespaceNode, keys, port, optional });
    }
  }
}

function targetOf({ to, kindAt, defaultKind, groupAt }: ReferenceRow, holder: Node): GroupKind | undefined {
  const choices = kindsIn(to);
  const [kindNode, groupNode] = [fieldOf(holder, kindAt), fieldOf(holder, groupAt)];
  if (kindNode?.isUnknown || groupNode?.isUnknown) return undefined;
  const kind = kindAt === undefined ? choices[0]!.kind : kindNode?.text || defaultKind;
  const text = groupNode?.text || undefined;
  const group = groupNode?.name === 'apiVersion' ? text?.replace(/\/?[^/]*$/, '') : text;
  const choice = choices.find(
    (each) => (each.kind === kind || each.kind === '*') && (each.group ?? group) === (group ?? each.group),
  );
  return choice && kind ? { kind, group: choice.group ?? group } : undefined;
}

function fieldOf(holder: Node, names: string | undefined): Node | undefined {
  for (const name of entriesOf(names)) if (holder.get(name)) return holder.get(name);
  return undefined;
}

const EVERYWHERE = new Set([
  'ServiceAccount default',
  'ConfigMap kube-root-ca.crt',
  'ConfigMap openshift-service-ca.crt',
]);
const BUILT_IN_ROLE = /^(system:|(cluster-admin|admin|edit|view|extension-apiserver-authentication-reader)$)/;

/** Those of OpenShift, and of the installers and clouds that put their name in front. */
const PLATFORM_ROLE =
  /^((kubeadm|eks|gce|aks):|openshift-|(cluster-(monitoring-(view|operator)|reader|status|debugger|logging-\w+-view)|monitoring-((rules|alertmanager)-)?(edit|view)|alert-routing-edit|user-workload-monitoring-config-edit|registry-(admin|editor|viewer)|self-(provisioner|access-reviewer)|basic-user|storage-admin|sudoer)$)/;

/** Whether Kubernetes or its distribution makes the object. */
export function isBuiltInObject({ kind, name }: Reference): boolean {
  return kind.endsWith('Role')
    ? BUILT_IN_ROLE.test(name) || PLATFORM_ROLE.test(name)
    : EVERYWHERE.has(`${kind} ${name}`);
}
