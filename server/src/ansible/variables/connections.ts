// How Ansible reaches each host.
import { defineQuery } from '../../project/query';
import type { Field } from '../../text/tree';
import type { Host } from '../inventory/groups';
import type { Inventory } from '../inventory/inventory';
import { cohortsOf, find, OPAQUE, type Layer } from './precedence';

export interface Connection {
  readonly host: Host;
  /** `ansible_host` and Kubespray's `ip`, where the host itself sets them to a known string. */
  readonly address: Field | undefined;
  readonly ip: Field | undefined;
  /** Ansible connects over the network to the host's own name, as nothing in view or out of it gives another. */
  readonly isReachedByName: boolean;
  /** All else that decides which machine answers at the address. Absent if unknown, or if the address is not used. */
  readonly route: string | undefined;
  readonly isBastion: boolean;
}

const ADDRESS = ['ansible_host', 'ansible_ssh_host'];
const NETWORK_PLUGIN = /^(ssh|smart|paramiko|winrm)$/;

/** In the order of declaration. */
export const connectionsOf = defineQuery('connections', (db, inventory: Inventory): readonly Connection[] => {
  const byHost = new Map<Host, Connection>();
  for (const cohort of cohortsOf(db, inventory, undefined, ['bastion'])) {
    for (const { host, layers: own } of cohort.members) {
      const all = [...cohort.layers, ...own];
      const route = routeIn(all);
      byHost.set(host, {
        host,
        address: knownString(firstSet(own, ADDRESS)),
        ip: knownString(firstSet(own, ['ip'])),
        isReachedByName: route !== undefined && !firstSet(all, ADDRESS) && !own.includes(OPAQUE),
        route,
        isBastion: host.name === 'bastion' || cohort.groups.has('bastion'),
      });
    }
  }
  return [...inventory.tree.hosts.values()].map((host) => byHost.get(host)!);
});

function routeIn(layers: readonly Layer[]): string | undefined {
  const port = firstSet(layers, ['ansible_port', 'ansible_ssh_port']);
  const plugin = firstSet(layers, ['ansible_connection']);
  const options = [firstSet(layers, ['ansible_ssh_common_args']), firstSet(layers, ['ansible_ssh_extra_args'])];
  const isKnown = NETWORK_PLUGIN.test(plugin?.text ?? 'ssh') && ![port, ...options].some((field) => field?.isUnknown);
  return isKnown ? JSON.stringify([port?.text ?? '22', ...options.map((field) => field?.text)]) : undefined;
}

function firstSet(layers: readonly Layer[], names: readonly string[]): Field | undefined {
  return names.map((name) => find(layers, name).field).find(Boolean);
}

const knownString = (field: Field | undefined) => (field?.string ? field : undefined);

export const isLoopback = (address: string): boolean => /^(127\.|localhost$|::1$)/.test(address);
