// The three networks of an install-config, with the defaults that the installer fills in.
import { formatCidr, parseCidr, type Cidr } from '../../values/addresses';
import type { Node } from '../../text/tree';
import type { DocumentContext } from '../rule';
import { given, isAtLeast, platformOf } from './install-config';

export type NetworkName = 'machineNetwork' | 'serviceNetwork' | 'clusterNetwork';

export interface Network {
  readonly name: NetworkName;
  /** Where its CIDR is written; undefined for a default. */
  readonly node: Node | undefined;
  /** Undefined if it is unknown or malformed. */
  readonly range: Cidr | undefined;
}

export type KnownNetwork = Network & { readonly range: Cidr };

export const NETWORK_NAMES: readonly NetworkName[] = ['machineNetwork', 'serviceNetwork', 'clusterNetwork'];

const DEFAULTS = { machineNetwork: '10.0.0.0/16', serviceNetwork: '172.30.0.0/16', clusterNetwork: '10.128.0.0/14' };
const OLD_NAMES = { machineNetwork: 'machineCIDR', serviceNetwork: 'serviceCIDR', clusterNetwork: 'clusterNetworks' };
const WITH_OWN_MACHINE_DEFAULT = ['libvirt', 'powervs'];

export function networksOf(root: Node, name: NetworkName): Network[] {
  const networking = root.get('networking');
  const field = networkField(root, name);
  const unknown = [{ name, node: undefined, range: undefined }];
  if (!field) {
    const hasOtherDefault =
      name === 'machineNetwork' && WITH_OWN_MACHINE_DEFAULT.includes(platformOf(root)?.name ?? '');
    const mayBeSet = networking && (networking.kind !== 'map' || networking.hasUnknownKey);
    return hasOtherDefault || mayBeSet ? unknown : [{ name, node: undefined, range: parseCidr(DEFAULTS[name]) }];
  }
  const networkAt = (node: Node | undefined) => ({ name, node, range: parseCidr(node?.string ?? '') });
  if (field.name?.endsWith('CIDR')) return [networkAt(field)];
  if (field.kind !== 'list') return unknown;
  return field.items.map((entry) => networkAt(name === 'serviceNetwork' ? entry : entry.get('cidr')));
}

/** Under its name of today, or its deprecated one. */
export function networkField(root: Node, name: NetworkName): Node | undefined {
  return given(root.get('networking'), name) ?? given(root.get('networking'), OLD_NAMES[name]);
}

export const isKnown = (network: Network): network is KnownNetwork => network.range !== undefined;

export function describeNetwork({ name, node, range }: KnownNetwork): string {
  return `${node ? '' : 'the default '}${name} ${formatCidr(range)}`;
}

export function networkTypeField(root: Node): Node | undefined {
  return given(root.get('networking'), 'networkType') ?? given(root.get('networking'), 'type');
}

/** In lower case; undefined if it is unknown. */
export function networkTypeOf(root: Node, context: DocumentContext): string | undefined {
  const field = networkTypeField(root);
  if (field) return field.string?.toLowerCase();
  return isAtLeast(context, '4.12') === false ? 'openshiftsdn' : 'ovnkubernetes';
}
