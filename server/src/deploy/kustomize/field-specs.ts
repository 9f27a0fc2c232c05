// Where Kustomize puts labels, namespaces and the like, and which fields it knows to hold another object's name.
import { REFERENCE_ROWS } from '../../kubernetes/references/references';
import { entriesOf, kindsIn, PODS } from '../../kubernetes/references/rows';
import { TEMPLATE_PATHS } from '../../kubernetes/workloads/pods';
import { onFirstUse } from '../../libraries';
import type { Node } from '../../text/tree';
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

export function unknownFieldsOfConfiguration(root: Node): Node[] {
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

/** Every path in every kind; both are lists with spaces between. */
export function specs(kinds: string, paths: string, create = false): FieldSpec[] {
  return kinds
    .split(' ')
    .flatMap((kind) => paths.split(' ').map((path) => ({ ...filterOf(kind), steps: stepsOf(path), create })));
}

/** Every path below every parent. */
function below(parents: string, paths: string): string {
  return parents
    .split(' ')
    .flatMap((parent) => paths.split(' ').map((path) => `${parent}/${path}`))
    .join(' ');
}

export const claimTemplateLabels = () => specs('apps/StatefulSet', 'spec/volumeClaimTemplates[]/metadata/labels', true);

const builtInSpecs = onFirstUse((): Record<Purpose, readonly FieldSpec[]> => {
  const metadata = (field: string, statefulSet: string) => [
    ...specs('', `metadata/${field}`, true),
    ...specs(
      `v1/ReplicationController Deployment ReplicaSet DaemonSet ${statefulSet} batch/Job`,
      `spec/template/metadata/${field}`,
      true,
    ),
    ...specs(
      'batch/CronJob',
      `spec/jobTemplate/metadata/${field} spec/jobTemplate/spec/template/metadata/${field}`,
      true,
    ),
  ];
  const terms =
    'preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm requiredDuringSchedulingIgnoredDuringExecution';
  const placement = below(
    'spec/template/spec',
    `${below('affinity/podAffinity affinity/podAntiAffinity', terms)} topologySpreadConstraints`,
  );
  const templateLabels = [...metadata('labels', 'apps/StatefulSet'), ...claimTemplateLabels()];
  return {
    templateLabels,
    commonLabels: [
      ...templateLabels,
      ...specs('v1/Service v1/ReplicationController', 'spec/selector', true),
      ...specs('Deployment ReplicaSet DaemonSet apps/StatefulSet', 'spec/selector/matchLabels', true),
      ...specs('apps/Deployment apps/StatefulSet', below(placement, 'labelSelector/matchLabels')),
      ...specs('batch/Job policy/PodDisruptionBudget', 'spec/selector/matchLabels'),
      ...specs('batch/CronJob', 'spec/jobTemplate/spec/selector/matchLabels'),
      ...specs(
        'networking.k8s.io/NetworkPolicy',
        below('spec spec/ingress/from spec/egress/to', 'podSelector/matchLabels'),
      ),
    ],
    commonAnnotations: metadata('annotations', 'StatefulSet'),
    namespace: [
      ...specs('Namespace', 'metadata/name', true),
      ...specs('apiregistration.k8s.io/APIService', 'spec/service/namespace', true),
      ...specs(
        'apiextensions.k8s.io/CustomResourceDefinition',
        'spec/conversion/webhook/clientConfig/service/namespace',
      ),
    ],
    namePrefix: specs('', 'metadata/name'),
    nameSuffix: specs('', 'metadata/name'),
    images: specs('', 'spec/volumes[]/image/reference spec/template/spec/volumes[]/image/reference'),
    replicas: specs('Deployment ReplicationController ReplicaSet StatefulSet', 'spec/replicas', true),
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
