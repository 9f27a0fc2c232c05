// The networks of an install-config, with the defaults that the installer fills in.
import type { Node } from '../../text/tree';
import type { DocumentContext } from '../rule';
import { given } from '../shared/fields';
import { defaultNetwork, networkAt, type Network } from '../shared/networks';
import { isAtLeast, platformOf } from './install-config';

const NETWORKS = {
  machineNetwork: { oldName: 'machineCIDR', defaultCidr: '10.0.0.0/16' },
  serviceNetwork: { oldName: 'serviceCIDR', defaultCidr: '172.30.0.0/16' },
  clusterNetwork: { oldName: 'clusterNetworks', defaultCidr: '10.128.0.0/14' },
};
const WITH_OWN_MACHINE_DEFAULT = ['libvirt', 'powervs'];

export type NetworkName = keyof typeof NETWORKS;

export const NETWORK_NAMES = Object.keys(NETWORKS) as NetworkName[];

/** Undefined unless all of them are known and sound. */
export function networksOf(root: Node, name: NetworkName): Network[] | undefined {
  const networks = entriesOf(root, name);
  return networks.every((network) => network !== undefined) ? networks : undefined;
}

export function knownNetworks(root: Node, ...names: NetworkName[]): Network[] {
  return names.flatMap((name) => entriesOf(root, name)).filter((network) => network !== undefined);
}

/** Undefined stands for one that is unknown or malformed. */
function entriesOf(root: Node, name: NetworkName): (Network | undefined)[] {
  const field = networkField(root, name);
  if (field) return cidrsIn(field).map((node) => networkAt(name, node));
  const networking = root.get('networking');
  const mayBeSet = networking && (networking.kind !== 'map' || networking.hasUnknownKey);
  const hasOtherDefault = name === 'machineNetwork' && WITH_OWN_MACHINE_DEFAULT.includes(platformOf(root)?.name ?? '');
  return [mayBeSet || hasOtherDefault ? undefined : defaultNetwork(name, NETWORKS[name].defaultCidr)];
}

/** Under its name of today, or its deprecated one. */
export function networkField(root: Node, name: NetworkName): Node | undefined {
  return given(root.get('networking'), name) ?? given(root.get('networking'), NETWORKS[name].oldName);
}

/** The CIDR of each entry of a `networkField`; undefined for one that shows none. */
export function cidrsIn(field: Node | undefined): (Node | undefined)[] {
  if (field?.name?.endsWith('CIDR')) return [field];
  if (field?.kind !== 'list') return [undefined];
  return field.items.map((entry) => (field.name === 'serviceNetwork' ? entry : entry.get('cidr')));
}

export function isDualStack(networks: readonly Network[]): boolean {
  return new Set(networks.map(({ range }) => range.family)).size > 1;
}

export function joinSubnetOf(root: Node): Node | undefined {
  return root.at('networking', 'ovnKubernetesConfig', 'ipv4', 'internalJoinSubnet');
}

/** The settings of bare metal, unless they may switch the provisioning network off. */
export function provisioningOf(root: Node): Node | undefined {
  const platform = root.at('platform', 'baremetal');
  const mode = platform?.get('provisioningNetwork');
  return mode?.isUnknown || mode?.text === 'Disabled' ? undefined : platform;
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
