import { portName } from '../../kubernetes/api/names';
import { selections } from '../../kubernetes/references/selectors';
import { podTemplateOf, runningContainersOf } from '../../kubernetes/workloads/pods';
import { hasUnknownPorts, mayGainPorts, podPortsOf, portNumbersOf, protocolOf } from '../../kubernetes/workloads/ports';
import type { Resource } from '../../kubernetes/resource';
import type { Match, Scope } from '../../kubernetes/scope/scope';
import { addField, replaceValue } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import type { Field, Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { changeTo, type ResourceContext, resourceRule, unsafeFix } from '../rule';
import { servicesOf } from './companions';
import { isTypoOf } from './likeness';
import { choices, onlyChoice, titleOf } from './links';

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
    const match = context.once(selections)[0]?.match;
    if (!match?.resources.length) return;
    for (const entry of context.resource.root.select('spec.ports[]')) {
      checkName(context, entry, match);
      checkNumber(context, entry, match);
    }
  },
});

function checkName(context: ResourceContext, entry: Node, { resources: workloads, isDistant }: Match): void {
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
  const meant = typo ?? closest(name, names) ?? onlyChoice([...new Set(fitting.map(nameOrNumberOf))]);
  const namesake = ports.find((port) => port.get('name')?.string === name);
  const advice = namesake ? ` Theirs is ${protocolOf(namesake)}.` : choices(context, 'They have', names.map(quote));
  const lack = `no ${namesake ? `${protocol} ` : ''}port named ${show(target)}`;
  const message = `The pods of ${titleOf(workloads[0]!)} have ${lack}, so this port gets no endpoints.${advice}`;
  context.report(target, message, {
    severity: typo === undefined && isWorkingHeadless(context.resource, names) ? 'info' : undefined,
    uncertain: isDistant,
    related: workloads.slice(0, 5).map(({ location }) => ({ at: location, message: 'The Service selects these pods' })),
    fix: namesake ? undefined : changeTo(target, meant),
  });
}

const nameOrNumberOf = (port: Node) => port.get('name')?.string ?? port.get('containerPort')?.number;

/**
 * Containers need not declare their ports, so a number is judged only where the port was plainly meant for a declared one
 * that the container's own settings confirm, while they say nothing of this number.
 */
function checkNumber(context: ResourceContext, entry: Node, { resources, isDistant }: Match): void {
  const written = entry.get('targetPort');
  const reached = written ?? entry.get('port');
  const workload = isDistant ? undefined : onlyChoice(resources);
  const template = workload && podTemplateOf(workload);
  if (!reached?.number || !workload || !template || isHeadless(context.resource)) return;
  if (portNumbersOf(workload).some(({ number }) => number === reached.number)) return;
  if (hasUnknownPorts(workload) || mayGainPorts(workload)) return;
  const declared = portMeantBy(entry, workload, context.scope)?.get('containerPort');
  const meant = declared?.number;
  if (!meant || mentions(template, reached.number)) return;
  const confirms = (setting: Field) => setting.name !== 'ports' && setting.name !== 'image' && mentions(setting, meant);
  if (!runningContainersOf(template).some(({ fields }) => fields.some(confirms))) return;
  const cause = `${written ? 'This' : 'With no targetPort, this'} port goes to ${reached.number}`;
  const edits = written ? replaceValue(written, meant) : addField(entry, 'targetPort', meant);
  context.report(reached, `${cause}, but the pods of ${titleOf(workload)} listen on ${meant} (connection refused).`, {
    related: [{ at: declared, message: "The container's port" }],
    fix: unsafeFix(`Forward to ${meant}`, edits),
  });
}

/** The pods' port with the entry's name; or their only one, if that is all that their only Service can be for. */
function portMeantBy(entry: Node, workload: Resource, scope: Scope): Node | undefined {
  const ports = podPortsOf(workload);
  const name = entry.get('name')?.text;
  const namesake = ports.find((port) => name && port.get('name')?.text === name);
  if (namesake) return namesake;
  const only = onlyChoice(ports);
  if (!only || entry.get('targetPort') || entry.parent?.items.length !== 1 || (name && only.get('name')))
    return undefined;
  return servicesOf(workload, scope).length <= 1 ? only : undefined;
}

function mentions(node: Node, number: number): boolean {
  return node.text.split(/\D+/).includes(`${number}`) || node.children.some((child) => mentions(child, number));
}

const isHeadless = ({ root }: Resource) => root.at('spec', 'clusterIP')?.text === 'None';

/** The clients of a headless Service call the pods directly, so an unused port costs only an SRV record. */
function isWorkingHeadless(service: Resource, names: readonly string[]): boolean {
  return isHeadless(service) && service.root.select('spec.ports[].targetPort').some(({ text }) => names.includes(text));
}
