import { parseCidr, type Cidr } from '../../text/addresses';
import type { Node } from '../../text/tree';
import { SLOPPY } from './forms';

/** The ranges of a subnet field, which are joined by commas; undefined unless all are known and sound. */
export function rangesIn(subnet: Node | undefined): Cidr[] | undefined {
  const ranges = subnet?.string?.split(',').map((part) => parseCidr(part, SLOPPY));
  return ranges?.every((range) => range !== undefined) ? ranges : undefined;
}
