import { parseCidr, type Cidr } from '../../values/addresses';
import type { Node } from '../../text/tree';
import { SLOPPY } from './forms';

export const DEFAULT_SERVICE_SUBNET = '10.96.0.0/12';

/** The ranges of a subnet field, which are joined by commas; undefined unless all are known and sound. */
export function rangesIn(subnet: Node | undefined): Cidr[] | undefined {
  const ranges = subnet?.string?.split(',').map((part) => parseCidr(part, SLOPPY));
  return ranges?.every((range) => range !== undefined) ? ranges : undefined;
}

/** Empty where they are unknown. */
export function serviceRangesOf(cluster: Node): Cidr[] {
  const subnet = cluster.at('networking', 'serviceSubnet');
  if (cluster.get('networking')?.isUnknown) return [];
  return subnet?.text ? (rangesIn(subnet) ?? []) : [parseCidr(DEFAULT_SERVICE_SUBNET)!];
}
