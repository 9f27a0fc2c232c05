import { referencesOf } from '../../kubernetes/references/references';
import { selectAll } from '../../kubernetes/references/rows';
import { selections, type Selector } from '../../kubernetes/references/selectors';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace, type Reach } from '../../kubernetes/scope/scope';
import { kindsAddingLabel, podLabelsOf, SERVING_KINDS, WORKLOAD_KINDS } from '../../kubernetes/workloads/pods';
import { replaceValue } from '../../text/edit/edits';
import type { Field, Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { resourceRule, unsafeFix, type Related, type ResourceContext } from '../rule';
import { operatorMaking, servicesOf } from './companions';
import { noteCrowdedKinds } from './crowding';
import { compareLabels, describeSuspect, relabelling, type Suspect } from './label-mismatches';
import { differsByPrefix, withoutKindWord } from './likeness';
import { titleOf } from './links';

const NO_ENDPOINTS = 'selects no pod and gets no endpoints';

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
    const [selection] = context.once(selections);
    if (!selection) return;
    const { match } = selection;
    if ((match.is === 'unknown' && !match.isOnlyGuessed) || match.resources.length > 0) return;
    const suspect = suspectWithin('beside', context, selection) ?? suspectWithin('around', context, selection);
    if (!suspect) return noteCrowdedKinds(context, SERVING_KINDS);
    const { target, mismatches, isTypo } = suspect;
    // A template may well make other pods, but hardly ones that differ from these by a slip.
    if (match.is === 'unknown' && target.writtenName !== context.resource.writtenName && !isTypo) return;
    if (mismatches.length > 0) reportLabels(context, selection, suspect);
    else reportNamespace(context, target);
  },
});

function reportLabels({ resource: service, report }: ResourceContext, selector: Selector, suspect: Suspect): void {
  const { target, mismatches } = suspect;
  const { wanted, actual } = mismatches[0]!;
  const isValueAtFault = actual?.name === wanted.name;
  const cause = describeSuspect(selector, suspect);
  if (isValueAtFault && isSetByOverlay(actual, target) && !isSetByOverlay(wanted, service)) {
    report(actual, `${cause}, so ${titleOf(service)} ${NO_ENDPOINTS}.`, {
      related: [{ at: wanted, message: "The Service's selector" }],
    });
  } else {
    report(isValueAtFault ? wanted : wanted.key, `${cause}, so the Service ${NO_ENDPOINTS}.`, {
      related: labelsOf(target),
      fix: relabelling(mismatches, "Match the pods' labels"),
    });
  }
}

/** Whether a patch or a kustomization put a value into an object. */
const isSetByOverlay = (value: Node, { isBuilt, root }: Resource) => isBuilt && value.source !== root.source;

function reportNamespace({ resource: service, report }: ResourceContext, workload: Resource): void {
  const namespace = service.root.at('metadata', 'namespace')!;
  const theirs = quote(workload.namespace!);
  const cause = `The Service is in namespace ${show(namespace)}, and ${titleOf(workload)} is in ${theirs}`;
  report(namespace, `${cause}, so it ${NO_ENDPOINTS}.`, {
    related: labelsOf(workload),
    fix: unsafeFix(`Move the Service to namespace ${theirs}`, replaceValue(namespace, workload.namespace!)),
  });
}

function labelsOf(workload: Resource): Related[] {
  return [{ at: podLabelsOf(workload) ?? workload.location, message: "The pods' labels" }];
}

function suspectWithin(reach: Reach, context: ResourceContext, selector: Selector): Suspect | undefined {
  const { resource: service, scope } = context;
  const workloads = SERVING_KINDS.flatMap((kind) => scope.neighbours(kind, reach));
  const [best] = workloads
    .map((workload) => compareLabels(selector, workload))
    .filter((suspect) => isLikely(suspect, context, reach, workloads.length === 1))
    .sort((a, b) => unlikeness(a, service) - unlikeness(b, service));
  if (!best) return undefined;
  const labels =
    best.mismatches.length > 0 && best.isTypo ? best.mismatches.map(({ wanted }) => wanted) : selector.node.fields;
  return labels.some(({ text }) => operatorMaking(text, scope, service)) ? undefined : best;
}

/** Whether the Service was meant for this workload, and not for pods that are made elsewhere. */
function isLikely(suspect: Suspect, context: ResourceContext, reach: Reach, isOnlyWorkload: boolean): boolean {
  const { target: workload, mismatches, isTypo } = suspect;
  const { resource: service, scope } = context;
  const [isBeside, isNamesake] = [reach === 'beside', areNamesakes(workload, service)];
  const hasOtherService = () => servicesOf(workload, scope).some((other) => other !== service);
  if (!mayShareNamespace(workload, service.namespace))
    return mismatches.length === 0 && (isBeside || isNamesake) && !hasOtherService();
  const [first] = mismatches;
  if (!first || mismatches.every(({ wanted }) => isSetByStrategy(wanted, workload))) return false;
  if (isTypo) return isBeside || isNamesake || !hasOtherService();
  if (mismatches.some(({ wanted, actual }) => !actual && mayBeAddedLater(wanted, workload))) return false;
  if (isNamesake) return isBeside || !hasOtherService();
  if (!isBeside || hasOtherService()) return false;
  if (mismatches.every(({ wanted }) => describesWorkloadItself(wanted, workload))) return true;
  if (mismatches.length > 1) return false;
  const { wanted, actual } = first;
  if (actual && (actual.name !== wanted.name || differsByPrefix(wanted.text, actual.text))) return true;
  const others = service.root.select('spec.selector.*').filter((label) => label !== wanted);
  return isOnlyWorkload && others.some(namesAnApplication);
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

function unlikeness({ target, mismatches }: Suspect, service: Resource): number {
  return mismatches.reduce((sum, { isTypo }) => sum + (isTypo ? 1 : 3), areNamesakes(target, service) ? 0 : 1.5);
}
