// How references pick the ports of Services and pods.
import type { Node } from '../../text/tree';
import type { Resource } from '../resource';
import { containersOf, podTemplateOf, runningContainersOf, WORKLOAD_KINDS } from './pods';

const ASKS_FOR_SIDECAR = /inject|sidecar|^dapr\.io\/enabled$/;

/** The `port` or `name` of a Service that a number or a name picks. */
export function servicePortsAt(service: Resource, wanted: number | string): Node[] {
  return service.root
    .select(typeof wanted === 'number' ? 'spec.ports[].port' : 'spec.ports[].name')
    .filter(({ value }) => value === wanted);
}

/** The entries of `ports` that a Service can reach. */
export function podPortsOf(workload: Resource): Node[] {
  const template = podTemplateOf(workload);
  return template ? runningContainersOf(template).flatMap((container) => container.select('ports[]')) : [];
}

export const portNamesOf = (workload: Resource): Node[] => podPortsOf(workload).flatMap((port) => port.select('name'));
export const portNumbersOf = (workload: Resource): Node[] =>
  podPortsOf(workload).flatMap((port) => port.select('containerPort'));

export function protocolOf(port: Node): string | undefined {
  const protocol = port.get('protocol');
  return protocol ? protocol.string : 'TCP';
}

export function hasUnknownPorts(workload: Resource): boolean {
  const template = podTemplateOf(workload);
  if (!template?.select('spec.containers[]').length) return true;
  return template.at('spec', 'initContainers')?.isUnknown || containersOf(template).some(hidesPortNames);
}

/** A placeholder stands for the container, its ports, one of them or its name. */
export function hidesPortNames(container: Node): boolean {
  const parts = ['ports', 'ports[]', 'ports[].name'].flatMap((path) => container.select(path));
  return [container, ...parts].some(({ isUnknown }) => isUnknown);
}

/** An injector or a custom controller may add containers. */
export function mayGainPorts(workload: Resource): boolean {
  const template = podTemplateOf(workload);
  if (!template || (!WORKLOAD_KINDS.includes(workload.kind ?? '') && workload.kind !== 'Rollout')) return true;
  const settings = [...template.select('metadata.annotations.*'), ...template.select('metadata.labels.*')];
  return settings.some(({ name = '', text }) => ASKS_FOR_SIDECAR.test(name) && text !== 'false' && text !== 'disabled');
}
