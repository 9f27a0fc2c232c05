import { portName } from '../../kubernetes/api/names';
import { selectAll } from '../../kubernetes/references/rows';
import { SELECTING_KINDS } from '../../kubernetes/references/selectors';
import type { Resource } from '../../kubernetes/resource';
import { podTemplateOf } from '../../kubernetes/workloads/pods';
import { hasUnknownPorts, mayGainPorts, portNamesOf, portNumbersOf } from '../../kubernetes/workloads/ports';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { didYouMean, quote, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { changeTo, type ResourceContext, resourceRule, unsafeFix } from '../rule';
import { operatorMaking, servicesOf } from './companions';
import { choices, titleOf } from './links';
import { selections } from './selections';

export const selectedPort = resourceRule({
  id: 'reference/selected-port',
  severity: 'warning',
  summary: 'A monitor or NetworkPolicy gives a port that the Service or pods that it selects do not have.',
  why: `A ServiceMonitor takes the name of a Service's port, and a PodMonitor that of a container's. With any other there is no target and no error.
A NetworkPolicy sees traffic after the Service has forwarded it, so it must allow the \`targetPort\`, not the Service's \`port\`.`,
  fixes: 'unsafe',
  kinds: SELECTING_KINDS,
  example: {
    files: {
      'till.yaml': `
        apiVersion: v1
        kind: Service
        metadata:
          name: till
          labels: {app: till}
        spec:
          ports: [{name: web, port: 80}]
        ---
        apiVersion: monitoring.coreos.com/v1
        kind: ServiceMonitor
        metadata:
          name: till
        spec:
          selector:
            matchLabels: {app: till}
          endpoints:
            - port: «metrics»`,
    },
  },
  check(context) {
    const { resource, scope } = context;
    for (const { selector, match } of context.once(selections)) {
      const ports = selectAll(resource.root, selector.row.portsAt);
      if (ports.length === 0 || match.is !== 'found' || match.isDistant || match.resources.some(mayHaveAnyPort))
        continue;
      // An operator's objects may have these labels too.
      if (selector.labels.some(([, value]) => operatorMaking(value, scope, resource))) continue;
      for (const port of ports) {
        if (port.number === undefined) checkName(port, ports, match.resources, context);
        else checkNumber(port, ports, match.resources, context);
      }
    }
  },
});

function mayHaveAnyPort(target: Resource): boolean {
  if (target.isUnreadable) return true;
  return podTemplateOf(target) ? hasUnknownPorts(target) : target.root.at('spec', 'ports')?.holdsUnknown !== false;
}

function checkName(port: Node, all: readonly Node[], targets: readonly Resource[], context: ResourceContext): void {
  const [first] = targets as [Resource];
  const isOfPods = podTemplateOf(first) !== undefined;
  const isPolicy = context.resource.kind === 'NetworkPolicy';
  const nodes = targets.flatMap((target) => (isOfPods ? portNamesOf(target) : target.root.select('spec.ports[].name')));
  const names = [...new Set(nodes.map(({ text }) => text))];
  if (!port.string || names.includes(port.text) || (isPolicy && portName.fault(port.text) !== undefined)) return;
  const typo = closest(port.text, names);
  // Beside ports that do answer, a further one is there for other workloads or for an option that is off.
  const isExtra = all.some(({ text }) => names.includes(text));
  if (typo === undefined && (isExtra || (isOfPods && targets.some(mayGainPorts)))) return;
  const meant = typo ?? (names.length === 1 ? names[0] : undefined);
  const owner = isOfPods ? `The pods of ${titleOf(first)} have` : `${titleOf(first)} has`;
  const effect = isPolicy ? 'this traffic is not allowed' : 'nothing is scraped there';
  const advice = didYouMean(meant) || choices(context, 'The names are', names.map(quote));
  context.report(port, `${owner} no port named ${show(port)}, so ${effect}.${advice}`, {
    related: [{ at: nodes[0] ?? first.location, message: 'What is selected' }],
    fix: changeTo(port, meant),
  });
}

/** Pods need not declare their ports, so a number is judged only if it is a Service's that is forwarded to another. */
function checkNumber(
  port: Node,
  all: readonly Node[],
  workloads: readonly Resource[],
  { scope, report }: ResourceContext,
): void {
  if (port.parent?.get('endPort') || !podTemplateOf(workloads[0]!)) return;
  const declared = workloads.flatMap(portNumbersOf);
  const entries = workloads
    .flatMap((workload) => servicesOf(workload, scope))
    .flatMap(({ root }) => root.select('spec.ports[]'));
  const reached = entries.flatMap((entry) => entry.get('targetPort') ?? entry.get('port') ?? []);
  if ([...declared, ...reached].some(({ text, isUnknown }) => isUnknown || text === port.text)) return;
  const target = entries.find((entry) => entry.get('port')?.number === port.number)?.get('targetPort');
  const container = declared.find(
    ({ text, parent }) => text === target?.text || parent?.get('name')?.text === target?.text,
  );
  const spellings = [target?.text, container?.text, container?.parent?.get('name')?.text];
  if (!target?.value || all.some(({ text }) => spellings.includes(text))) return;
  report(
    port,
    `${show(port)} is the Service's port, but the policy sees the pods' port ${show(target)}, so this traffic is not allowed.`,
    {
      related: [{ at: target, message: 'The Service forwards it here' }],
      fix: unsafeFix(`Change to ${show(target)}`, replaceValue(port, target.value)),
    },
  );
}
