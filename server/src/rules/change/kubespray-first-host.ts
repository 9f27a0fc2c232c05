import type { Group, GroupTree } from '../../ansible/inventory/groups';
import { fileRange, type Span } from '../../text/source';
import { quote } from '../../text/wording';
import { inventoryChangeRule } from './kubespray-change';

const CONSEQUENCES = {
  kube_control_plane: 'Kubespray takes the first host to be one that is set up already',
  etcd: 'Kubespray makes a new etcd CA on a first host that has none',
};

export const kubesprayFirstHost = inventoryChangeRule({
  id: 'change/kubespray-first-host',
  severity: 'error',
  summary: 'A new host comes first in `kube_control_plane` or `etcd`.',
  why:
    'The first host of these groups holds the keys from which the others are set up. To replace it, move another old ' +
    'host to the front and run the playbook; then remove the old one, and append the new one.',
  example: { files: {} },
  check({ inventory, report }, { before }) {
    if (!inventory.isComplete || !before.isComplete) return;
    for (const [name, consequence] of Object.entries(CONSEQUENCES)) {
      const old = hostsIn(before.tree, before.tree.groups.get(name)).map((host) => host.name);
      const [first] = hostsIn(inventory.tree, inventory.tree.groups.get(name));
      if (!first || old.length === 0 || old.includes(first.name)) continue;
      const advice = 'Keep an old host first and append the new one; remove the old first host in a later run.';
      report(first.at, `The new host ${quote(first.name)} comes first in ${name}, and ${consequence}. ${advice}`);
    }
  },
});

/** In Ansible's order: a group's own hosts as it lists them, then those of its children. */
function hostsIn(tree: GroupTree, group: Group | undefined): { name: string; at: Span }[] {
  if (!group) return [];
  const own = [...tree.hosts.values()].flatMap(({ name, listings }) =>
    listings.has(group) ? { name, at: listings.get(group)! } : [],
  );
  own.sort((a, b) => comparePlaces(a.at, b.at));
  return [...own, ...[...group.children].flatMap((child) => hostsIn(tree, child))];
}

function comparePlaces(a: Span, b: Span): number {
  if (a.source.file === b.source.file) return fileRange(a).start - fileRange(b).start;
  return a.source.file < b.source.file ? -1 : 1;
}
