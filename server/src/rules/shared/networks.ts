// The address ranges that an installer's configuration gives to machines, pods and Services.
import type { Node } from '../../text/tree';
import { contains, formatCidr, overlaps, parseCidr, type Address, type Cidr } from '../../values/addresses';

export interface Network {
  /** The setting that gives it. */
  readonly name: string;
  /** Where its CIDR is written; undefined for a default. */
  readonly node: Node | undefined;
  readonly range: Cidr;
}

/** Undefined if the value is absent, unknown or malformed. */
export function networkAt(name: string, node: Node | undefined): Network | undefined {
  const range = parseCidr(node?.string ?? '');
  return range && { name, node, range };
}

export function defaultNetwork(name: string, cidr: string): Network {
  return { name, node: undefined, range: parseCidr(cidr)! };
}

export function describeNetwork({ name, node, range }: Network): string {
  return `${node ? '' : 'the default '}${name} ${formatCidr(range)}`;
}

export function networkOverlapping(networks: readonly Network[], other: Network): Network | undefined {
  return networks.find(({ range }) => overlaps(range, other.range));
}

export function networkContaining(networks: readonly Network[], address: Address | undefined): Network | undefined {
  return address && networks.find(({ range }) => contains(range, address));
}
