import { portName } from '../../kubernetes/api/names';
import { podTemplateOf, runningContainersOf } from '../../kubernetes/workloads/pods';
import { hasUnknownPorts, mayGainPorts, podPortsOf, portNumbersOf, protocolOf } from '../../kubernetes/workloads/ports';
import type { Resource } from '../../kubernetes/resource';
import type { Match } from '../../kubernetes/scope/scope';
import { addField, replaceValue } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { changeTo, type ResourceContext, resourceRule, unsafeFix } from '../rule';
import { servicesOf } from './companions';
import { isTypoOf } from './likeness';
import { choices, titleOf } from './links';
import { selectedPods } from './selections';

/** Ports of sidecars that service meshes inject, also for a whole namespace. */
const MESH_PORT = /^(http-envoy-prom$|linkerd-|dapr-|envoy-|istio-)/;

export const targetPort = resourceRule({
  id: 'reference/target-port',
  severity: 'warning',
  summary: "A Service's targetPort names a port that its pods do not have, or misses the number that they listen on.",
  why: 'The API server accepts the Service, but that port gets no endpoints and connections to it are refused. Name and protocol must both match.',
  prevents: ['no suitable port for manifest', 'does not have a named port', 'no endpoints available for service'],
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
            app: web
        spec:
          containers:
            - name: web
              image: nginx:1.29
              ports:
                - name: http
                  containerPort: 8080
        ---
        apiVersion: v1
        kind: Service
        metadata:
          name: web
        spec:
          selector:
            app: web
          ports:
            - port: 80
              targetPort: «web»`,
    },
  },
  check(context) {
    const match = context.once(selectedPods)?.match;
    if (!match?.resources.length) return;
    for (const entry of context.resource.root.select('spec.ports[]')) {
      checkPort(context, entry, match);
      checkNumber(context, entry, match);
    }
  },
});

function checkPort(context: ResourceContext, entry: Node, { resources: workloads, isDistant }: Match): void {
  const target = entry.get('targetPort');
  const [name, protocol] = [target?.string, protocolOf(entry)];
  // What cannot be a port's name is refused by the API server, which another rule says.
  if (!target || !name || !protocol || portName.fault(name) !== undefined) return;
  const ports = workloads.flatMap(podPortsOf);
  const fitting = ports.filter((port) => (protocolOf(port) ?? protocol) === protocol);
  const names = [...new Set(fitting.flatMap((port) => port.get('name')?.string ?? []))];
  if (names.includes(name) || MESH_PORT.test(name) || workloads.some(hasUnknownPorts)) return;
  const typo = names.find((other) => isTypoOf(name, other));
  if (typo === undefined && workloads.some(mayGainPorts)) return;
  const meant = typo ?? closest(name, names) ?? onlyPort(fitting);
  const namesake = ports.find((port) => port.get('name')?.string === name);
  const advice = namesake ? ` Theirs is ${protocolOf(namesake)}.` : choices(context, 'They have', names.map(quote));
  const lack = `no ${namesake ? `${protocol} ` : ''}port named ${show(target)}`;
  context.report(
    target,
    `The pods of ${titleOf(workloads[0]!)} have ${lack}, so this port gets no endpoints.${advice}`,
    {
      severity: typo === undefined && isWorkingHeadless(context.resource, names) ? 'info' : undefined,
      uncertain: isDistant,
      related: workloads
        .slice(0, 5)
        .map(({ location }) => ({ at: location, message: 'The Service selects these pods' })),
      fix: meant === undefined || namesake ? undefined : changeTo(target, meant),
    },
  );
}

/**
 * Containers need not declare their ports, so a number is judged only where the port was plainly meant for a declared one
 * that the container's own settings confirm, while they say nothing of this number.
 */
function checkNumber(
  { resource, scope, report }: ResourceContext,
  entry: Node,
  { resources: [workload, rival], isDistant }: Match,
): void {
  const written = entry.get('targetPort');
  const reached = written ?? entry.get('port');
  if (!reached?.number || !workload || rival || isDistant) return;
  if (portNumbersOf(workload).some(({ number }) => number === reached.number)) return;
  const template = podTemplateOf(workload);
  if (!template || hasUnknownPorts(workload) || mayGainPorts(workload)) return;
  const ports = podPortsOf(workload);
  const name = entry.get('name')?.text;
  const isAlone = () =>
    !written &&
    ports.length === 1 &&
    entry.parent?.items.length === 1 &&
    !(name && ports[0]!.get('name')) &&
    servicesOf(workload, scope).length <= 1;
  const meant = (
    ports.find((port) => name && port.get('name')?.text === name) ?? (isAlone() ? ports[0] : undefined)
  )?.get('containerPort');
  if (!meant?.number || resource.root.at('spec', 'clusterIP')?.text === 'None') return;
  const settings = runningContainersOf(template).flatMap(({ fields }) =>
    fields.filter((field) => field.name !== 'ports' && field.name !== 'image'),
  );
  const mentions = (node: Node, number: number): boolean =>
    node.text.split(/\D+/).includes(`${number}`) || node.children.some((child) => mentions(child, number));
  if (mentions(template, reached.number) || !settings.some((node) => mentions(node, meant.number!))) return;
  const cause = written ? 'This port goes' : 'With no targetPort, this port goes';
  report(
    reached,
    `${cause} to ${reached.number}, but the pods of ${titleOf(workload)} listen on ${meant.number} (connection refused).`,
    {
      related: [{ at: meant, message: "The container's port" }],
      fix: unsafeFix(
        `Forward to ${meant.number}`,
        written ? replaceValue(written, meant.number) : addField(entry, 'targetPort', meant.number),
      ),
    },
  );
}

/** The clients of a headless Service call the pods directly, so an unused port costs only an SRV record. */
function isWorkingHeadless({ root }: Resource, names: readonly string[]): boolean {
  return (
    root.at('spec', 'clusterIP')?.text === 'None' &&
    root.select('spec.ports[].targetPort').some(({ text }) => names.includes(text))
  );
}

function onlyPort(ports: readonly Node[]): string | number | undefined {
  const [only, ...others] = new Set(ports.map((port) => port.get('name')?.string ?? port.get('containerPort')?.number));
  return others.length === 0 ? only : undefined;
}
