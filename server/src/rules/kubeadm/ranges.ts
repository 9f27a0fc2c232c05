import type { Node } from '../../text/tree';
import { parseCidr, type Cidr } from '../../values/addresses';
import { defaultNetwork, type Network } from '../shared/networks';
import { SLOPPY } from './forms';

export const DEFAULT_SERVICES = defaultNetwork('serviceSubnet', '10.96.0.0/12');

/** The ranges of a subnet field, which are joined by commas; undefined unless all are known and sound. */
export function rangesIn(subnet: Node | undefined): Cidr[] | undefined {
  const ranges = subnet?.string?.split(',').map((part) => parseCidr(part, SLOPPY));
  return ranges?.every((range) => range !== undefined) ? ranges : undefined;
}

/** Empty where they are unknown. */
export function subnetsOf(cluster: Node | undefined, name: 'podSubnet' | 'serviceSubnet'): Network[] {
  if (!cluster || cluster.get('networking')?.isUnknown) return [];
  const node = cluster.at('networking', name);
  if (name === 'serviceSubnet' && !node?.text) return [DEFAULT_SERVICES];
  return (rangesIn(node) ?? []).map((range) => ({ name, node, range }));
}
