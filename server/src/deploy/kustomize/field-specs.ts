// Where Kustomize puts labels, namespaces and the like, and which fields it knows to hold another object's name.
import { REFERENCE_ROWS } from '../../kubernetes/references/references';
import { entriesOf, kindsIn, PODS } from '../../kubernetes/references/rows';
import { TEMPLATE_PATHS } from '../../kubernetes/workloads/pods';
import { onFirstUse } from '../../libraries';
import type { Field, Node } from '../../text/tree';
import { itemsAt, textAt } from '../trees';
import type { Identity } from './object';

/** Empty parts match any. */
export interface KindFilter {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

export interface FieldSpec extends KindFilter {
  readonly steps: readonly string[];
  readonly create: boolean;
  /** For a name reference, what it names. */
  readonly target?: KindFilter;
}

const PURPOSES = [
  'commonLabels',
  'templateLabels',
  'commonAnnotations',
  'namespace',
  'namePrefix',
  'nameSuffix',
  'images',
  'replicas',
  'nameReference',
] as const;
export type Purpose = (typeof PURPOSES)[number];

/** What `configurations` files add. */
export type Configuration = readonly (readonly [Purpose, FieldSpec])[];

export function appliesTo(filter: KindFilter, { group, version, kind }: Identity): boolean {
  return (
    (!filter.kind || filter.kind === kind) &&
    (!filter.group || filter.group === group) &&
    (!filter.version || filter.version === version)
  );
}

export function specsFor(purpose: Purpose, configuration: Configuration): readonly FieldSpec[] {
  const own = builtInSpecs()[purpose];
  const added = new Map(
    configuration.filter(([its]) => its === purpose).map(([, spec]) => [JSON.stringify(spec), spec]),
  );
  const isNew = (spec: FieldSpec) => spec.target !== undefined || !own.some((builtIn) => covers(builtIn, spec));
  return added.size === 0 ? own : [...own, ...[...added.values()].filter(isNew)];
}

function covers({ kind, steps }: FieldSpec, other: FieldSpec): boolean {
  return (!kind || kind === other.kind) && steps.join() === other.steps.join();
}

/** Where an entry of `labels` puts its pairs. */
export function labelSpecsOf(entry: Node, configuration: Configuration): FieldSpec[] {
  const isSet = (name: string) => entry.get(name)?.boolean === true;
  const purpose = isSet('includeSelectors') ? 'commonLabels' : isSet('includeTemplates') && 'templateLabels';
  return [
    ...(purpose ? specsFor(purpose, configuration) : created('', 'metadata/labels')),
    ...(isSet('includeVolumeClaimTemplates') ? claimTemplateLabels() : []),
    ...itemsAt(entry, 'fields').map(readSpec),
  ];
}

export function unknownFieldsOfConfiguration(root: Node): Field[] {
  const known = [...PURPOSES, 'labels', 'varReference'].map((name) => name.toLowerCase());
  return root.fields.filter(({ name }) => !known.includes(name.toLowerCase()));
}

export function readConfiguration(root: Node): Configuration {
  const readReferences = (entry: Node) =>
    itemsAt(entry, 'fieldSpecs').map((spec) => ({ ...readSpec(spec), target: readFilter(entry) }));
  return PURPOSES.flatMap((purpose) => {
    const entries = itemsAt(root, purpose);
    const read: FieldSpec[] = purpose === 'nameReference' ? entries.flatMap(readReferences) : entries.map(readSpec);
    return read.map((spec) => [purpose, spec] as const);
  });
}

export function readSpec(node: Node): FieldSpec {
  return { ...readFilter(node), steps: stepsOf(textAt(node, 'path')), create: node.get('create')?.boolean === true };
}

function readFilter(node: Node): KindFilter {
  return { group: textAt(node, 'group'), version: textAt(node, 'version'), kind: textAt(node, 'kind') };
}

function stepsOf(path: string): string[] {
  return path
    .replace(/^\//, '')
    .split(/(?<!\\)\//)
    .map((step) => step.replaceAll('\\/', '/'));
}

/** A kind is written `Kind`, `group/Kind` or, in the core group, `v1/Kind`. */
function filterOf(written: string): KindFilter {
  const [kind = '', before = ''] = written.split('/').reverse();
  return { kind, group: before === 'v1' ? '' : before, version: before === 'v1' ? before : '' };
}

/** Every path in every kind; both are lists with spaces between. Kustomize changes these fields only if they exist. */
function existing(kinds: string, paths: string): FieldSpec[] {
  return kinds
    .split(' ')
    .flatMap((kind) => paths.split(' ').map((path) => ({ ...filterOf(kind), steps: stepsOf(path), create: false })));
}

/** The same for fields that it makes where they are missing. */
function created(kinds: string, paths: string): FieldSpec[] {
  return existing(kinds, paths).map((spec) => ({ ...spec, create: true }));
}

/** Every path below every parent. */
function below(parents: string, paths: string): string {
  return parents
    .split(' ')
    .flatMap((parent) => paths.split(' ').map((path) => `${parent}/${path}`))
    .join(' ');
}

const claimTemplateLabels = () => created('apps/StatefulSet', 'spec/volumeClaimTemplates[]/metadata/labels');

const builtInSpecs = onFirstUse((): Record<Purpose, readonly FieldSpec[]> => {
  const workloads = 'v1/ReplicationController Deployment ReplicaSet DaemonSet batch/Job';
  const metadata = (field: string, statefulSet: string) => [
    ...created('', `metadata/${field}`),
    ...created(`${workloads} ${statefulSet}`, `spec/template/metadata/${field}`),
    ...created('batch/CronJob', below('spec/jobTemplate spec/jobTemplate/spec/template', `metadata/${field}`)),
  ];
  const terms =
    'preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm requiredDuringSchedulingIgnoredDuringExecution';
  const affinities = below('affinity/podAffinity affinity/podAntiAffinity', terms);
  const placement = below('spec/template/spec', `${affinities} topologySpreadConstraints`);
  const peers = below('spec spec/ingress/from spec/egress/to', 'podSelector/matchLabels');
  const templateLabels = [...metadata('labels', 'apps/StatefulSet'), ...claimTemplateLabels()];
  return {
    templateLabels,
    commonLabels: [
      ...templateLabels,
      ...created('v1/Service v1/ReplicationController', 'spec/selector'),
      ...created('Deployment ReplicaSet DaemonSet apps/StatefulSet', 'spec/selector/matchLabels'),
      ...existing('apps/Deployment apps/StatefulSet', below(placement, 'labelSelector/matchLabels')),
      ...existing('batch/Job policy/PodDisruptionBudget', 'spec/selector/matchLabels'),
      ...existing('batch/CronJob', 'spec/jobTemplate/spec/selector/matchLabels'),
      ...existing('networking.k8s.io/NetworkPolicy', peers),
    ],
    commonAnnotations: metadata('annotations', 'StatefulSet'),
    namespace: [
      ...created('Namespace', 'metadata/name'),
      ...created('apiregistration.k8s.io/APIService', 'spec/service/namespace'),
      ...existing(
        'apiextensions.k8s.io/CustomResourceDefinition',
        'spec/conversion/webhook/clientConfig/service/namespace',
      ),
    ],
    namePrefix: existing('', 'metadata/name'),
    nameSuffix: existing('', 'metadata/name'),
    images: existing('', below('spec spec/template/spec', 'volumes[]/image/reference')),
    replicas: created('Deployment ReplicationController ReplicaSet StatefulSet', 'spec/replicas'),
    nameReference: nameReferences(),
  };
});

/** Kustomize goes by the place of a field alone, whatever stands beside it. */
function nameReferences(): FieldSpec[] {
  return REFERENCE_ROWS.flatMap((row) => {
    if (!row.kustomize) return [];
    const { from = row.from, to = row.to, withNamespace = false } = row.kustomize === true ? {} : row.kustomize;
    const holders = entriesOf(row.at ?? '').map((path) => path.match(/[^.[\]]+/g) ?? []);
    const paths = withNamespace
      ? holders
      : holders.flatMap((steps) => entriesOf(row.nameAt ?? 'name').map((name) => [...steps, name]));
    return kindsIn(from).flatMap(({ group = '', kind }) => {
      const start = row.from === PODS ? [...TEMPLATE_PATHS.get(kind)!, 'spec'] : [];
      return kindsIn(to).flatMap((named) => {
        const target = { kind: named.kind, group: named.group ?? '', version: named.group === '' ? 'v1' : '' };
        return paths.map((steps) => ({ group, version: '', kind, steps: [...start, ...steps], create: false, target }));
      });
    });
  });
}
