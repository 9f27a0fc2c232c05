import { portName } from '../../kubernetes/api/names';
import { SELECTING_KINDS, selections, type Selection } from '../../kubernetes/references/selectors';
import type { Resource } from '../../kubernetes/resource';
import { podTemplateOf } from '../../kubernetes/workloads/pods';
import { hasUnknownPorts, mayGainPorts, portNumbersOf } from '../../kubernetes/workloads/ports';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { closest } from '../../util/similar';
import { changeTo, type ResourceContext, resourceRule, unsafeFix } from '../rule';
import { operatorMaking, servicesOf } from './companions';
import { targetHas } from './label-mismatches';
import { adviceOn, onlyChoice } from './links';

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
    for (const selection of context.once(selections)) {
      const { ports, labels, match } = selection;
      if (ports.length === 0 || match.is !== 'found' || match.isDistant || match.resources.some(mayHaveAnyPort))
        continue;
      // An operator's objects may have these labels too.
      if (labels.some(([, value]) => operatorMaking(value, scope, resource))) continue;
      for (const port of ports) {
        if (port.number === undefined) checkName(port, selection, context);
        else checkNumber(port, selection, context);
      }
    }
  },
});

function mayHaveAnyPort(target: Resource): boolean {
  if (target.isUnreadable) return true;
  return podTemplateOf(target) ? hasUnknownPorts(target) : target.root.at('spec', 'ports')?.holdsUnknown !== false;
}

function checkName(port: Node, selection: Selection, context: ResourceContext): void {
  const { row, picks, ports, match } = selection;
  const first = match.resources[0]!;
  const isPolicy = context.resource.kind === 'NetworkPolicy';
  const nodes = match.resources.flatMap(picks.portNamesOf);
  const names = [...new Set(nodes.map(({ text }) => text))];
  if (!port.string || names.includes(port.text) || (isPolicy && portName.fault(port.text) !== undefined)) return;
  const typo = closest(port.text, names);
  // Beside ports that do answer, a further one is there for other workloads or for an option that is off.
  const isExtra = ports.some(({ text }) => names.includes(text));
  if (typo === undefined && (isExtra || (row.selects === 'pods' && match.resources.some(mayGainPorts)))) return;
  const meant = typo ?? onlyChoice(names);
  const effect = isPolicy ? 'this traffic is not allowed' : 'nothing is scraped there';
  const advice = adviceOn(context, meant, 'The names are', names);
  context.report(port, `${targetHas(selection, first)} no port named ${show(port)}, so ${effect}.${advice}`, {
    related: [{ at: nodes[0] ?? first.location, message: 'What is selected' }],
    fix: changeTo(port, meant),
  });
}

/** Pods need not declare their ports, so a number is judged only if it is a Service's that is forwarded to another. */
function checkNumber(port: Node, { row, ports, match }: Selection, { scope, report }: ResourceContext): void {
  if (port.parent?.get('endPort') || row.selects !== 'pods') return;
  const workloads = match.resources;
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
  if (!target?.value || ports.some(({ text }) => spellings.includes(text))) return;
  const cause = `${show(port)} is the Service's port, but the policy sees the pods' port ${show(target)}`;
  report(port, `${cause}, so this traffic is not allowed.`, {
    related: [{ at: target, message: 'The Service forwards it here' }],
    fix: unsafeFix(`Change to ${show(target)}`, replaceValue(port, target.value)),
  });
}
