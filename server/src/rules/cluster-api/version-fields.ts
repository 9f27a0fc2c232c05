import { versionOf } from '../../kubernetes/api/built-in-groups';
import { combine, remove, renameKey, replaceValue, type Edits } from '../../text/edit/edits';
import { append } from '../../util/grouping';
import type { Data } from '../../text/edit/render';
import type { Node } from '../../text/tree';
import { listed, quote } from '../../text/wording';
import { argumentHolders } from '../kubeadm/arguments';
import { reportArgumentShape } from '../kubeadm/extra-args';
import { type ReportFn, safeFix, unsafeFix } from '../rule';
import { fieldsNamed } from '../shared/fields';
import { clusterExample } from './examples';
import { movesIn, type Moves } from './moved-fields';
import { clusterApiRule, CORE_KINDS, kubeadmSpecOf, objectReferencesOf } from './objects';

/** The fields whose value is the same in both places. */
const KEEPS_ITS_VALUE =
  /(infrastructureRef|class|\bref|[nN]amingStrategy|Extension|taints|rollout(Strategy|After|Before)|maxUnhealthy)$/;

export const versionFields = clusterApiRule({
  id: 'cluster-api/version-fields',
  severity: 'error',
  summary: 'A v1beta2 object has a field as v1beta1 writes it, or the other way round.',
  why:
    'A new version line is not enough. In v1beta2 a reference carries `apiGroup` and no `apiVersion` or `namespace`, extra arguments are lists of ' +
    "`name` and `value`, the control plane's template is at `machineTemplate.spec.infrastructureRef`, and timeouts are whole seconds.",
  prevents: [
    'strict decoding error: unknown field "spec.infrastructureRef.apiVersion"',
    'apiGroup: Required value',
    'must be of type array',
  ],
  fixes: 'safe',
  kinds: CORE_KINDS,
  example: clusterExample(`
    spec:
      infrastructureRef:
        «apiVersion»: infrastructure.cluster.x-k8s.io/v1beta2
        kind: DockerCluster
        name: shop`),
  check({ resource, report }) {
    const version = versionOf(resource.apiVersion);
    if (version !== 'v1beta1' && version !== 'v1beta2') return;
    const isNew = version === 'v1beta2';
    for (const reference of objectReferencesOf(resource))
      (isNew ? checkNewReference : checkOldReference)(reference, report);
    for (const [holder, moves] of movesIn(resource)) (isNew ? reportOldFields : reportNewFields)(holder, moves, report);
    const configurations = kubeadmSpecOf(resource)?.fields ?? [];
    for (const holder of configurations.flatMap(argumentHolders))
      reportArgumentShape(holder, isNew ? 'list' : 'map', version, report);
  },
});

function checkNewReference(reference: Node, report: ReportFn): void {
  const [apiVersion, apiGroup] = [reference.get('apiVersion'), reference.get('apiGroup')];
  if (apiVersion) {
    const group = /^([^/]+)\/[^/]+$/.exec(apiVersion.text)?.[1];
    const conversion = group ? combine(renameKey(apiVersion, 'apiGroup'), replaceValue(apiVersion, group)) : undefined;
    const edits = apiGroup ? remove(apiVersion) : conversion;
    report(apiVersion.key, 'Unknown field "apiVersion": in v1beta2 a reference carries apiGroup, with no version.', {
      fix: safeFix('Use apiGroup', edits, 'Convert all references'),
    });
  } else if (!apiGroup) {
    report(reference, 'Required value: in v1beta2 a reference needs apiGroup.');
  } else if (apiGroup.string?.includes('/')) {
    const group = apiGroup.string.split('/')[0]!;
    report(apiGroup, `apiGroup takes the group alone, ${quote(group)}, with no version.`, {
      fix: safeFix('Remove the version', replaceValue(apiGroup, group)),
    });
  }
  for (const field of fieldsNamed(reference, ['namespace', 'uid', 'resourceVersion', 'fieldPath'])) {
    report(field.key, `Unknown field ${quote(field.name)}: in v1beta2 a reference has only apiGroup, kind and name.`, {
      fix: unsafeFix('Remove it', remove(field)),
    });
  }
}

function checkOldReference(reference: Node, report: ReportFn): void {
  const apiGroup = reference.get('apiGroup');
  const advice = 'in v1beta1 a reference carries apiVersion, with the group and the version';
  if (apiGroup) report(apiGroup.key, `Unknown field "apiGroup": ${advice}.`);
}

function reportOldFields(holder: Node, moves: Moves, report: ReportFn): void {
  for (const [from, to] of Object.entries(moves)) {
    for (const field of holder.select(from)) {
      const fault = `Unknown field ${quote(field.name ?? '')}`;
      if (to === '') {
        report(field.key, `${fault}: v1beta2 has dropped it.`, { fix: unsafeFix('Remove it', remove(field)) });
      } else {
        const edits = KEEPS_ITS_VALUE.test(from) ? nest(field, from, to) : undefined;
        report(field.key, `${fault}: in v1beta2 it is ${to}.`, { fix: unsafeFix(`Move it to ${to}`, edits) });
      }
    }
  }
}

function reportNewFields(holder: Node, moves: Moves, report: ReportFn): void {
  const oldPlaces = new Map<Node, string[]>();
  for (const [from, to] of Object.entries(moves)) {
    for (const field of to === '' ? [] : holder.select(to)) append(oldPlaces, field, from);
  }
  for (const [field, places] of oldPlaces) {
    report(field.key, `Unknown field: ${field.path} belongs to v1beta2; in v1beta1 it is ${listed(places, 'or')}.`);
  }
}

/** Puts a field below new keys in its own place. Not where its new holder exists already. */
function nest(field: Node, from: string, to: string): Edits {
  const above = from.slice(0, from.lastIndexOf('.') + 1);
  const [first = '', ...below] = to.slice(above.length).split('.');
  if (!to.startsWith(above) || field.parent?.field(first)) return undefined;
  const value = below.reduceRight<Data>((inner, name) => ({ [name]: inner }), field);
  return combine(renameKey(field, first), below.length === 0 ? [] : replaceValue(field, value));
}
