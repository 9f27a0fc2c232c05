import { selectAll } from '../../kubernetes/references/rows';
import { referencesOf } from '../../kubernetes/references/references';
import {
  kindsAddingLabel,
  mayCarry,
  podLabelsOf,
  SERVING_KINDS,
  WORKLOAD_KINDS,
  type Label,
} from '../../kubernetes/workloads/pods';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace, type Reach, type Scope } from '../../kubernetes/scope/scope';
import { replaceValue } from '../../text/edit/edits';
import type { Field, Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { resourceRule, unsafeFix, type Related, type ResourceContext } from '../rule';
import { noteCrowdedKinds } from './crowding';
import { differsByPrefix, withoutKindWord } from './likeness';
import { isSetByOverlay, titleOf } from './links';
import { operatorMaking, servicesOf } from './companions';
import { describeMismatches, mismatchOf, relabelling, type Mismatch } from './label-mismatches';
import { selectedPods } from './selections';

const NO_ENDPOINTS = 'selects no pod and gets no endpoints';

interface Suspect {
  readonly workload: Resource;
  readonly mismatches: readonly Mismatch[];
}

export const selector = resourceRule({
  id: 'reference/selector',
  severity: 'warning',
  summary: "A Service's selector just misses the pods that stand beside it.",
  why: 'The API server accepts the Service, but it gets no endpoints and connections to it are refused. Every label of the selector must be on the pod template.',
  prevents: ['no endpoints available for service', 'does not have any active Endpoint', 'connection refused'],
  fixes: 'unsafe',
  kinds: ['Service'],
  example: {
    files: {
      'web.yaml': `
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
          labels:
            app: frontend
        spec:
          containers:
            - name: web
              image: nginx:1.29
        ---
        apiVersion: v1
        kind: Service
        metadata:
          name: web
        spec:
          selector:
            app: «front-end»
          ports:
            - port: 80`,
    },
  },
  check(context) {
    const selected = context.once(selectedPods);
    if (!selected) return;
    const { labels, match } = selected;
    if ((match.is === 'unknown' && !match.isOnlyGuessed) || match.resources.length > 0) return;
    const suspect = suspectWithin('beside', context, labels) ?? suspectWithin('around', context, labels);
    if (!suspect) return noteCrowdedKinds(context, SERVING_KINDS);
    const { workload, mismatches } = suspect;
    // A template may well make other pods, but hardly ones that differ from these by a slip.
    if (
      match.is === 'unknown' &&
      workload.writtenName !== context.resource.writtenName &&
      !mismatches.every(({ isTypo }) => isTypo)
    )
      return;
    if (mismatches.length > 0) reportLabels(context, suspect);
    else reportNamespace(context, workload);
  },
});

function reportLabels({ resource: service, report }: ResourceContext, { workload, mismatches }: Suspect): void {
  const { wanted, actual } = mismatches[0]!;
  const isValueAtFault = actual?.name === wanted.name;
  const cause = `The pods of ${titleOf(workload)} have ${describeMismatches(mismatches)}`;
  if (isValueAtFault && isSetByOverlay(actual, workload) && !isSetByOverlay(wanted, service)) {
    report(actual, `${cause}, so ${titleOf(service)} ${NO_ENDPOINTS}.`, {
      related: [{ at: wanted, message: "The Service's selector" }],
    });
  } else {
    report(isValueAtFault ? wanted : wanted.key, `${cause}, so the Service ${NO_ENDPOINTS}.`, {
      related: labelsOf(workload),
      fix: relabelling(mismatches),
    });
  }
}

function reportNamespace({ resource: service, report }: ResourceContext, workload: Resource): void {
  const namespace = service.root.at('metadata', 'namespace')!;
  const theirs = quote(workload.namespace!);
  report(
    namespace,
    `The Service is in namespace ${show(namespace)}, and ${titleOf(workload)} is in ${theirs}, so it ${NO_ENDPOINTS}.`,
    {
      related: labelsOf(workload),
      fix: unsafeFix(`Move the Service to namespace ${theirs}`, replaceValue(namespace, workload.namespace!)),
    },
  );
}

function labelsOf(workload: Resource): Related[] {
  return [{ at: podLabelsOf(workload) ?? workload.location, message: "The pods' labels" }];
}

function suspectWithin(
  reach: Reach,
  { resource: service, scope }: ResourceContext,
  labels: readonly Label[],
): Suspect | undefined {
  const wanted = service.root.at('spec', 'selector')!;
  const workloads = SERVING_KINDS.flatMap((kind) => scope.neighbours(kind, reach));
  const suspects = workloads.map((workload) => ({ workload, mismatches: mismatchesOf(workload, wanted) }));
  const likely = suspects
    .filter((suspect) => isLikely(suspect, service, scope, reach, workloads.length === 1))
    .sort((a, b) => unlikeness(a, service) - unlikeness(b, service));
  const [best] = likely;
  if (!best) return undefined;
  const isPlainTypo = best.mismatches.length > 0 && best.mismatches.every(({ isTypo }) => isTypo);
  const values = isPlainTypo
    ? best.mismatches.map((mismatch) => mismatch.wanted.text)
    : labels.map(([, value]) => value);
  return values.some((value) => operatorMaking(value, scope, service)) ? undefined : best;
}

function mismatchesOf(workload: Resource, wanted: Node): Mismatch[] {
  const labels = podLabelsOf(workload);
  return wanted.fields
    .filter(({ name, text }) => !mayCarry(workload, [name, text]))
    .map((label) => mismatchOf(label, wanted, labels));
}

/** Whether the Service was meant for this workload, and not for pods that are made elsewhere. */
function isLikely(
  { workload, mismatches }: Suspect,
  service: Resource,
  scope: Scope,
  reach: Reach,
  isOnlyWorkload: boolean,
): boolean {
  const isNamesake = areNamesakes(workload, service);
  if (!mayShareNamespace(workload, service.namespace)) {
    return mismatches.length === 0 && (reach === 'beside' || isNamesake) && !hasOwnService(workload, service, scope);
  }
  const [first] = mismatches;
  if (!first || mismatches.every(({ wanted }) => isSetByStrategy(wanted, workload))) return false;
  if (mismatches.every(({ isTypo }) => isTypo))
    return reach === 'beside' || isNamesake || !hasOwnService(workload, service, scope);
  if (mismatches.some(({ wanted, actual }) => !actual && mayBeAddedLater(wanted, workload))) return false;
  if (isNamesake) return reach === 'beside' || !hasOwnService(workload, service, scope);
  if (reach === 'around' || hasOwnService(workload, service, scope)) return false;
  if (mismatches.every(({ wanted }) => describesWorkloadItself(wanted, workload))) return true;
  if (mismatches.length > 1) return false;
  const { wanted, actual } = first;
  if (actual && (actual.name !== wanted.name || differsByPrefix(wanted.text, actual.text))) return true;
  return (
    isOnlyWorkload &&
    service.root.select('spec.selector.*').some((label) => label !== wanted && namesAnApplication(label))
  );
}

function areNamesakes(workload: Resource, service: Resource): boolean {
  const stemOf = ({ writtenName, kind = '' }: Resource) => writtenName && withoutKindWord(writtenName, kind);
  return workload.writtenName === service.writtenName || stemOf(workload) === stemOf(service);
}

/** A selector is often written from the workload's own name or labels, where those of its pods count. */
function describesWorkloadItself({ name, text }: Field, workload: Resource): boolean {
  return text === workload.writtenName || text === workload.root.at('metadata', 'labels', name)?.text;
}

/**
 * A controller may add the label. So may the pods, to single one of them out as a leader: those with an account to do it
 * with, or those of a StatefulSet. The rest of the selector then picks them all.
 */
function mayBeAddedLater({ name, parent }: Field, workload: Resource): boolean {
  if (kindsAddingLabel(name) || !WORKLOAD_KINDS.includes(workload.kind ?? '')) return true;
  const hasAccount = referencesOf(workload).some(({ kind }) => kind === 'ServiceAccount');
  return (hasAccount || workload.kind === 'StatefulSet') && parent?.fields.length !== 1;
}

/** A Rollout gives its canary, preview and experiment pods labels of their own. */
function isSetByStrategy({ name, text }: Field, { root }: Resource): boolean {
  const maps = selectAll(root, 'spec.strategy.*.{*,steps[].experiment.templates[].metadata}.labels');
  return maps.some((labels) => labels.get(name)?.text === text);
}

function namesAnApplication({ name = '' }: Node): boolean {
  return /(^|[/-])(app|name|application)$/.test(name);
}

/** Another Service selects the workload, so it is accounted for. */
function hasOwnService(workload: Resource, asking: Resource, scope: Scope): boolean {
  return servicesOf(workload, scope).some((other) => other !== asking);
}

function unlikeness({ workload, mismatches }: Suspect, service: Resource): number {
  return mismatches.reduce((sum, { isTypo }) => sum + (isTypo ? 1 : 3), areNamesakes(workload, service) ? 0 : 1.5);
}
