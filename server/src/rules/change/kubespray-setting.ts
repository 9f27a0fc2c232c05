import type { HostView, Setting } from '../../ansible/kubespray/host-view';
import { quote, show } from '../../text/wording';
import { inventoryChangeRule, placeOfChange } from './kubespray-change';

const REBUILD = 'Keep the old value, or build a new cluster and move the workloads.';
const SERVICES = `Services keep their old addresses, and the DNS Service's new one is refused. ${REBUILD}`;
const PODS = `Nodes keep the ranges that they were given. ${REBUILD}`;

/** These plugins leave the network to something that is installed by other means. */
const HANDED_OVER = ['cni', 'none', 'custom_cni'];

/** By variable, what follows from changing it and the safe way. */
const FIXED_SETTINGS: Readonly<Record<string, string>> = {
  kube_network_plugin: `Kubespray installs the new plugin and leaves the old one running. Migrate by the new plugin's guide first, or build a new cluster.`,
  container_manager: `Kubespray drains each node and removes its runtime, which it does not support. Keep the old value, or add new nodes with the new runtime and then remove the old ones.`,
  kube_service_addresses: SERVICES,
  kube_service_addresses_ipv6: SERVICES,
  kube_pods_subnet: PODS,
  kube_pods_subnet_ipv6: PODS,
};

export const kubespraySetting = inventoryChangeRule({
  id: 'change/kubespray-setting',
  severity: 'error',
  summary: 'An inventory changes the network plugin, the container runtime or an address range of a running cluster.',
  why:
    'Kubespray sets these when it builds a cluster, and cannot move one to another value. Each host is compared by the ' +
    "value that it gets, with the roles' defaults: removing a line can be a change, and adding one can be none.",
  example: { files: {} },
  check({ db, inventory, report }, { hosts }) {
    for (const host of hosts) {
      for (const [name, consequence] of Object.entries(FIXED_SETTINGS)) {
        const [before, after] = [host.before.get(name), host.after.get(name)];
        if (typeof before.value !== 'string' || typeof after.value !== 'string' || before.value === after.value)
          continue;
        if (name.endsWith('_ipv6') && !usesIpv6(host.before)) continue;
        const at = placeOfChange(db, inventory, before, after);
        if (!at) continue;
        const isHandedOver = HANDED_OVER.includes(before.value) || HANDED_OVER.includes(after.value);
        report(at, `${name} changes from ${stated(before)} to ${stated(after)} on a running cluster. ${consequence}`, {
          uncertain: isHandedOver || !before.isSure || !after.isSure,
        });
      }
    }
  },
});

const usesIpv6 = (host: HostView) =>
  ['ipv6_stack', 'enable_dual_stack_networks'].some((name) => host.get(name).value === true);

const stated = ({ node, value }: Setting) => (node ? show(node) : `the default ${quote(String(value))}`);
