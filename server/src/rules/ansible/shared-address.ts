import type { Host } from '../../ansible/inventory/groups';
import { clusterOf } from '../../ansible/kubespray/cluster';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { isLoopback } from '../../ansible/variables/connections';
import { find, OPAQUE } from '../../ansible/variables/precedence';
import type { Field } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { inventoryRule, type InventoryContext } from './inventory-rule';

/** A value that only one host may have. Claims with the same key clash. */
interface Claim {
  readonly host: Host;
  readonly field: Field;
  readonly key: string;
}

/** Kubespray's variables that tell its hosts apart, with the groups in which they do. */
const UNIQUE_IN_CLUSTER = Object.entries({
  ip: ['k8s_cluster', 'etcd'],
  access_ip: ['k8s_cluster', 'etcd'],
  etcd_member_name: ['etcd'],
});

export const sharedAddress = inventoryRule({
  id: 'ansible/shared-address',
  severity: 'warning',
  summary: 'Two hosts have one address or `hostname`, or in Kubespray one `ip`, `access_ip` or `etcd_member_name`.',
  why: 'Usually a copied line. The play then sets up one machine twice, at once and under two names, and never touches the other.',
  example: {
    files: {
      'inventory.ini': `
        [web]
        web1 ansible_host=10.0.0.1
        web2 ansible_host=«10.0.0.1»`,
    },
  },
  check(context) {
    const firstClaims = new Map<string, Claim>();
    const reportedHosts = new Set<Host>();
    const reportedFields = new Set<Field>();
    for (const claim of [...addressClaims(context), ...nameClaims(context), ...clusterClaims(context)]) {
      const { host, field, key } = claim;
      const first = firstClaims.get(key);
      if (!first) firstClaims.set(key, claim);
      if (!first || reportedHosts.has(host) || reportedFields.has(field)) continue;
      reportedHosts.add(host);
      reportedFields.add(field);
      const message = `${quote(host.name)} has the same ${field.name} as ${quote(first.host.name)}, ${show(field)}.`;
      context.report(field, message, {
        related: field === first.field ? [] : [{ at: first.field, message: 'The other host.' }],
      });
    }
  },
});

function addressClaims({ connections }: InventoryContext): Claim[] {
  return connections.flatMap(({ host, address, route, isBastion }) => {
    // A bastion is often one of the nodes, under its public address.
    if (!address || route === undefined || isBastion || isLoopback(address.text)) return [];
    return [{ host, field: address, key: `${address.text} ${route}` }];
  });
}

/** The name that a play gives to the machine. Hosts with one address are aliases of one machine. */
function nameClaims({ inventory, connections }: InventoryContext): Claim[] {
  return connections.flatMap(({ host, address }) => {
    const field = host.variables.get('hostname');
    const isAlias = address !== undefined && (isLoopback(address.text) || inventory.tree.hosts.has(address.text));
    return field?.string && !isAlias ? [{ host, field, key: `hostname ${field.text}` }] : [];
  });
}

function clusterClaims({ db, inventory }: InventoryContext): Claim[] {
  if (!db.get(kubesprayTarget, inventory)) return [];
  const claims = clusterOf(db, inventory, true).everyCohort.flatMap(({ groups, layers, members }) => {
    const names = UNIQUE_IN_CLUSTER.flatMap(([name, among]) => (among.some((group) => groups.has(group)) ? name : []));
    return members.flatMap(({ host, layers: own }) =>
      names.flatMap((name) => {
        const { field } = find(own.includes(OPAQUE) ? own : [...layers, ...own], name);
        return field?.string && !isLoopback(field.text) ? [{ host, field, key: `${name} ${field.text}` }] : [];
      }),
    );
  });
  const order = new Map([...inventory.tree.hosts.values()].map((host, index) => [host, index]));
  return claims.sort((a, b) => order.get(a.host)! - order.get(b.host)!);
}
