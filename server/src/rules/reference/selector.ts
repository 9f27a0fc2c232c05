import {
  kindsAddingLabel,
  mayCarry,
  podLabelsOf,
  selectorOf,
  SERVING_KINDS,
  WORKLOAD_KINDS,
  type Label,
} from '../../kubernetes/workloads/pods';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace, type Reach, type Scope } from '../../kubernetes/scope/scope';
import { combine, remove, renameKey, replaceValue } from '../../text/edit/edits';
import type { Field, Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { resourceRule, unsafeFix, type Fix, type Related, type ResourceContext } from '../rule';
import { differsByPrefix, isTypoOf, withoutKindWord } from './likeness';
import { isSetByOverlay, titleOf } from './links';
import { mayMake, operatorsBeside } from './operators';
import { selectedPods } from './selected-pods';

/** Labels that pods or their operators set while they run. */
const RUNTIME_LABEL = /role$|leader|active|primary|master|standby|sealed/i;
const NO_ENDPOINTS = 'selects no pod and gets no endpoints';

/** One label of a selector that a workload's pods lack. */
interface Mismatch {
  readonly wanted: Field;
  /** The pods' label that was probably meant. */
  readonly actual: Field | undefined;
  readonly isTypo: boolean;
}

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
    if (!suspect) return;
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
  const message = `the pods of ${titleOf(workload)} have ${mismatches.map(describe).join(', and ')}.`;
  if (isValueAtFault && isSetByOverlay(actual, workload) && !isSetByOverlay(wanted, service)) {
    report(actual, `${titleOf(service)} ${NO_ENDPOINTS}: ${message}`, {
      related: [{ at: wanted, message: "The Service's selector" }],
    });
  } else {
    report(isValueAtFault ? wanted : wanted.key, `The Service ${NO_ENDPOINTS}: ${message}`, {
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
    `The Service ${NO_ENDPOINTS}: it is in namespace ${show(namespace)}, and ${titleOf(workload)} is in ${theirs}.`,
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
  const wanted = service.root.at('spec', 'selector')!.fields;
  const workloads = SERVING_KINDS.flatMap((kind) => scope.neighbours(kind, reach));
  const suspects = workloads.map((workload) => ({ workload, mismatches: mismatchesOf(workload, wanted) }));
  const likely = suspects
    .filter((suspect) => isLikely(suspect, service, scope, reach))
    .sort((a, b) => unlikeness(a, service) - unlikeness(b, service));
  const [best] = likely;
  if (!best) return undefined;
  const isPlainTypo = best.mismatches.length > 0 && best.mismatches.every(({ isTypo }) => isTypo);
  const values = isPlainTypo
    ? best.mismatches.map((mismatch) => mismatch.wanted.text)
    : labels.map(([, value]) => value);
  return operatorsBeside(scope).some((operator) => values.some((value) => mayMake(operator, value))) ? undefined : best;
}

function mismatchesOf(workload: Resource, wanted: readonly Field[]): Mismatch[] {
  const own = podLabelsOf(workload);
  return wanted
    .filter(({ name, text }) => !mayCarry(workload, [name, text]))
    .map((label) => {
      const sameKey = own?.get(label.name);
      if (sameKey) return { wanted: label, actual: sameKey, isTypo: isTypoOf(label.text, sameKey.text) };
      const sameValue =
        own?.fields.filter(({ name, text }) => text === label.text && !wanted.some((other) => other.name === name)) ??
        [];
      const misspelt = sameValue.find(({ name }) => isTypoOf(label.name, name));
      return { wanted: label, actual: misspelt ?? sameValue[0], isTypo: misspelt !== undefined };
    });
}

/** Whether the Service was meant for this workload, and not for pods that are made elsewhere. */
function isLikely({ workload, mismatches }: Suspect, service: Resource, scope: Scope, reach: Reach): boolean {
  const isNamesake = areNamesakes(workload, service);
  if (!mayShareNamespace(workload, service.namespace)) {
    return mismatches.length === 0 && (reach === 'beside' || isNamesake) && !hasOwnService(workload, service, scope);
  }
  const [first] = mismatches;
  if (!first) return false;
  if (mismatches.every(({ isTypo }) => isTypo))
    return reach === 'beside' || isNamesake || !hasOwnService(workload, service, scope);
  if (mismatches.some(({ wanted, actual }) => !actual && mayBeAddedLater(wanted.name, workload))) return false;
  if (isNamesake) return reach === 'beside' || !hasOwnService(workload, service, scope);
  if (reach === 'around' || hasOwnService(workload, service, scope)) return false;
  if (mismatches.every(({ wanted }) => describesWorkloadItself(wanted, workload))) return true;
  if (mismatches.length > 1) return false;
  const { wanted, actual } = first;
  if (actual && (actual.name !== wanted.name || differsByPrefix(wanted.text, actual.text))) return true;
  const isOnlyWorkload = SERVING_KINDS.flatMap((kind) => scope.neighbours(kind)).length === 1;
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

function mayBeAddedLater(key: string, { kind = '' }: Resource): boolean {
  return RUNTIME_LABEL.test(key) || kindsAddingLabel(key) !== undefined || !WORKLOAD_KINDS.includes(kind);
}

function namesAnApplication({ name = '' }: Node): boolean {
  return /(^|[/-])(app|name|application)$/.test(name);
}

/** Another Service selects the workload, so it is accounted for. */
function hasOwnService(workload: Resource, asking: Resource, scope: Scope): boolean {
  const selects = (other: Resource) =>
    mayShareNamespace(workload, other.namespace) && selectorOf(other)?.every((label) => mayCarry(workload, label));
  return scope.companions(workload).some((other) => other !== asking && selects(other));
}

function unlikeness({ workload, mismatches }: Suspect, service: Resource): number {
  return mismatches.reduce((sum, { isTypo }) => sum + (isTypo ? 1 : 3), areNamesakes(workload, service) ? 0 : 1.5);
}

function describe({ wanted, actual }: Mismatch): string {
  if (!actual) return `no label ${quote(wanted.name)} (${show(wanted)} is asked for)`;
  if (actual.name !== wanted.name)
    return `${show(actual)} under the label ${quote(actual.name)}, not under ${quote(wanted.name)}`;
  return `${quote(actual.name)} set to ${show(actual)}, not ${show(wanted)}`;
}

function relabelling(mismatches: readonly Mismatch[]): Fix | undefined {
  const dropped = mismatches.filter(({ actual }) => !actual);
  const renamedTo = mismatches.flatMap(({ actual }) => actual?.name ?? []);
  // Without its last label the selector would be no selector at all.
  if (dropped.length === dropped[0]?.wanted.parent?.fields.length || new Set(renamedTo).size < renamedTo.length)
    return undefined;
  const edits = mismatches.map(({ wanted, actual }) => {
    if (!actual) return remove(wanted);
    return actual.name === wanted.name ? replaceValue(wanted, actual.text) : renameKey(wanted, actual.name);
  });
  return unsafeFix("Match the pods' labels", combine(...edits));
}
