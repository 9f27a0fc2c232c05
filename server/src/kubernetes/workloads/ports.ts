// How references pick the ports of Services and pods.
import type { Node } from '../../text/tree';
import { podTemplateOf, servedPortsOf } from './pods';
import type { Resource } from '../resource';

/** The `port` or `name` of a Service that a number or a name picks. */
export function servicePortsAt(service: Resource, wanted: number | string): Node[] {
  return service.root
    .select(typeof wanted === 'number' ? 'spec.ports[].port' : 'spec.ports[].name')
    .filter(({ value }) => value === wanted);
}

/** The names of a workload's ports. */
export function portNamesOf(workload: Resource): Node[] {
  const template = podTemplateOf(workload);
  return template ? servedPortsOf(template).flatMap((port) => port.get('name') ?? []) : [];
}

export function protocolOf(port: Node): string | undefined {
  const protocol = port.get('protocol');
  return protocol ? protocol.string : 'TCP';
}
