// What takes the place of a removed variable. It cannot be generated, as no role says so.
import { addItem, combine, remove, renameKey, replaceValue, type Edits } from '../../text/edit/edits';
import type { Data } from '../../text/edit/render';
import { isIni } from '../../text/ini/python';
import type { Field, Node } from '../../text/tree';
import { renameVariable } from '../variables/edits';
import { oneOrMany } from '../yaml';

export interface Successor {
  /** The advice is given only in releases that have this variable. */
  readonly name: string;
  /** Follows the name in "Use NAME…". */
  readonly how?: string;
  readonly migrate?: (field: Field) => Edits;
}

const renamedTo = (name: string): Successor => ({ name, migrate: (field) => renameVariable(field, name) });

const SUCCESSORS: Readonly<Record<string, Successor>> = {
  containerd_insecure_registries: {
    name: 'containerd_registries_mirrors',
    how: ', a list, with skip_verify',
    migrate: (field) => toMirrors(field, true),
  },
  containerd_registries: {
    name: 'containerd_registries_mirrors',
    how: ', a list',
    migrate: (field) => toMirrors(field, false),
  },
  containerd_config: { name: 'containerd_extra_args', how: ' or the other containerd_* variables' },
  etcd_kubeadm_enabled: {
    name: 'etcd_deployment_type',
    how: ': kubeadm',
    migrate: (field) => (field.boolean ? rewrite(field, 'etcd_deployment_type', 'kubeadm') : undefined),
  },
  ipip: { name: 'calico_ipip_mode' },
  ipip_mode: renamedTo('calico_ipip_mode'),
  kubelet_node_config_extra_args: { name: 'kubelet_config_extra_args', how: ' in group_vars/kube_node' },
  kubelet_node_custom_flags: { name: 'kubelet_custom_flags', how: ' in group_vars/kube_node' },
  metallb_ip_range: { name: 'metallb_config', how: ' with address_pools', migrate: toAddressPool },
};

/** A sentence to append. */
export const adviceFor = ({ name, how = '' }: Successor): string => ` Use ${name}${how}.`;

export function successorOf(name: string): Successor | undefined {
  if (Object.hasOwn(SUCCESSORS, name)) return SUCCESSORS[name];
  const [, owner, resource] = /^(kube|system)_master_(\w+_reserved)$/.exec(name) ?? [];
  if (owner) return { name: `${owner}_${resource}`, how: ' in group_vars/kube_control_plane' };
  return /^metallb_(additional_address_pools|auto_assign|avoid_buggy_ips|peers|pool_name|protocol)$/.test(name)
    ? { name: 'metallb_config' }
    : undefined;
}

function toMirrors(field: Field, skipVerify: boolean): Edits {
  if (field.fields.length === 0) return undefined;
  const mirrorOf = (host: Node) => ({ host, capabilities: ['pull', 'resolve'], skip_verify: skipVerify });
  const entries = field.fields.map((hosts) => ({ prefix: hosts.name, mirrors: oneOrMany(hosts).map(mirrorOf) }));
  return rewrite(field, 'containerd_registries_mirrors', entries);
}

/** Only for layer 2, as BGP needs its peers too. */
function toAddressPool(field: Field): Edits {
  if (field.items.length === 0 || (field.parent?.get('metallb_protocol')?.text ?? 'layer2') !== 'layer2')
    return undefined;
  return rewrite(field, 'metallb_config', {
    address_pools: { primary: { ip_range: field.items, auto_assign: true } },
    layer2: ['primary'],
  });
}

function rewrite(field: Field, name: string, value: Data): Edits {
  if (isIni(field)) return undefined;
  const existing = field.parent?.field(name);
  if (!existing) return combine(renameKey(field, name), replaceValue(field, value));
  if (Array.isArray(value) && existing.kind === 'list')
    return combine(remove(field), ...value.map((item: Data) => addItem(existing, item)));
  return typeof value === 'string' ? combine(remove(field), replaceValue(existing, value)) : undefined;
}
