// How references pick the ports of Services and pods.
import type { Node } from '../../text/tree';
import { podTemplateOf, servedPortsOf, WORKLOAD_KINDS } from './pods';
import type { Resource } from '../resource';

/** The `port` or `name` of a Service that a number or a name picks. */
export function servicePortsAt(service: Resource, wanted: number | string): Node[] {
  return service.root
    .select(typeof wanted === 'number' ? 'spec.ports[].port' : 'spec.ports[].name')
    .filter(({ value }) => value === wanted);
}

export const portNamesOf = (workload: Resource): Node[] => portFieldsOf(workload, 'name');
export const portNumbersOf = (workload: Resource): Node[] => portFieldsOf(workload, 'containerPort');

function portFieldsOf(workload: Resource, field: string): Node[] {
  const template = podTemplateOf(workload);
  return template ? servedPortsOf(template).flatMap((port) => port.get(field) ?? []) : [];
}

export function protocolOf(port: Node): string | undefined {
  const protocol = port.get('protocol');
  return protocol ? protocol.string : 'TCP';
}

const ASKS_FOR_SIDECAR = /inject|sidecar|^dapr\.io\/enabled$/;

export function hasUnknownPorts(workload: Resource): boolean {
  const template = podTemplateOf(workload)!;
  const parts = ['containers', 'initContainers'].flatMap((list) =>
    ['', '[]', '[].ports', '[].ports[]', '[].ports[].name'].map((rest) => `spec.${list}${rest}`),
  );
  return (
    template.select('spec.containers[]').length === 0 ||
    parts.some((path) => template.select(path).some(({ isUnknown }) => isUnknown))
  );
}

/** An injector or a custom controller may add containers. */
export function mayGainPorts(workload: Resource): boolean {
  if (!WORKLOAD_KINDS.includes(workload.kind ?? '') && workload.kind !== 'Rollout') return true;
  const settings = ['metadata.annotations.*', 'metadata.labels.*'].flatMap((path) =>
    podTemplateOf(workload)!.select(path),
  );
  return settings.some(({ name = '', text }) => ASKS_FOR_SIDECAR.test(name) && text !== 'false' && text !== 'disabled');
}
