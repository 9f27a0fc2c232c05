// How Ansible reaches each host.
import { defineQuery } from '../project/query';
import type { Field } from '../text/tree';
import type { Host } from './groups';
import type { Inventory } from './inventory';
import { cohortsOf, find } from './variables';

export interface Connection {
  readonly host: Host;
  /** `ansible_host` and Kubespray's `ip`, where the host itself sets them to a known string. */
  readonly address: Field | undefined;
  readonly ip: Field | undefined;
  /** All else that decides which machine answers at the address. Absent if unknown, or if the address is not used. */
  readonly route: string | undefined;
  readonly isBastion: boolean;
}

/** In the order of declaration. */
export const connectionsOf = defineQuery('connections', (db, inventory: Inventory): readonly Connection[] => {
  const byHost = new Map<Host, Connection>();
  for (const cohort of cohortsOf(db, inventory, undefined, ['bastion'])) {
    for (const { host, layers } of cohort.members) {
      const own = (...names: string[]) => names.map((name) => find(layers, name).field).find((field) => field?.string);
      const any = (...names: string[]) => names.map((name) => find(layers, name).field ?? find(cohort.layers, name).field).find(Boolean);
      const parts = [any('ansible_port', 'ansible_ssh_port'), any('ansible_connection'), any('ansible_ssh_common_args'), any('ansible_ssh_extra_args')];
      const [port = '22', plugin = 'ssh', ...options] = parts.map((part) => part?.text);
      const isKnown = /^(ssh|smart|paramiko|winrm)$/.test(plugin) && !parts.some((part) => part?.isUnknown);
      byHost.set(host, {
        host,
        address: own('ansible_host', 'ansible_ssh_host'),
        ip: own('ip'),
        route: isKnown ? JSON.stringify([port, options]) : undefined,
        isBastion: host.name === 'bastion' || cohort.groups.has('bastion'),
      });
    }
  }
  return [...inventory.tree.hosts.values()].map((host) => byHost.get(host)!);
});
