import { setValue } from '../../ansible/variables/edits';
import {
  assertsAreOn,
  isBefore,
  onControlPlane,
  usesCalicoChecks,
  usesCilium,
  type Condition,
} from '../../ansible/kubespray/conditions';
import { isOff, isOn, judgeHosts, type HostView } from '../../ansible/kubespray/host-view';
import { compareVersions } from '../../values/versions';
import { listed } from '../../text/wording';
import { unsafeFix } from '../rule';
import { clash, kubesprayRule, stated, type Fault } from './kubespray-rule';
import { is, isFilled, isNot, passing, type Test, type Tests } from './setting-tests';

/** It holds when every one of `all` passes its test. The finding lies on the first of them that the inventory sets. */
interface Conflict {
  readonly all: Tests;
  readonly advice: string;
  readonly on?: Condition;
  /** A value for the first variable that settles it. */
  readonly fixValue?: string | boolean;
}

const isEncapsulating = is('Always', 'CrossSubnet');
const lacksRbac: Test = ({ node }) =>
  node?.kind === 'list' && !node.holdsUnknown && !node.items.some(({ text }) => text === 'RBAC');

function isOlderThan(version: string): Test {
  return ({ value }) => typeof value === 'string' && compareVersions(value, version) < 0;
}

function isAtLeast(version: string): Test {
  return ({ value }) => typeof value === 'string' && compareVersions(value, version) >= 0;
}

const inCluster: Condition = (host) => host.isIn('k8s_cluster');
const isAsserted = (host: HostView, name: string) => host.release.variables.get(name)?.isAsserted === true;

function needsStrictArp(host: HostView): boolean {
  const mayLackProxy =
    isAsserted(host, 'kube_proxy_remove') &&
    !host.isUnset('kube_proxy_remove') &&
    !isOff(host.get('kube_proxy_remove'));
  return onControlPlane(host) && !mayLackProxy;
}

/** `rbac_enabled` follows from `authorization_modes` unless it is set. */
function needingRbac(feature: Tests, advice: string, goneIn: string): Conflict[] {
  const on: Condition = (host) => isBefore(host, goneIn) && assertsAreOn(host);
  const followsModes: Condition = (host) =>
    host.isUnset('rbac_enabled') && host.isUnset('kube_apiserver_use_authorization_config_file');
  return [
    { all: { rbac_enabled: isOff, ...feature }, advice, on },
    { all: { authorization_modes: lacksRbac, ...feature }, advice, on: (host) => on(host) && followsModes(host) },
  ];
}

const CONFLICTS: readonly Conflict[] = [
  {
    all: { etcd_deployment_type: is('docker'), container_manager: isNot('docker') },
    advice:
      'etcd can run in Docker only where Docker is the runtime. Hosts that only run etcd do not see the variables of k8s_cluster',
    on: (host) => host.isIn('etcd') || !isBefore(host, '2.28'),
    fixValue: 'host',
  },
  {
    all: { download_localhost: isOn, download_run_once: isOff },
    advice: 'download_localhost requires download_run_once',
  },
  {
    all: { kata_containers_enabled: isOn, container_manager: is('docker') },
    advice: 'Kata Containers need containerd or CRI-O',
    on: inCluster,
  },
  {
    all: { gvisor_enabled: isOn, container_manager: isNot('containerd') },
    advice: 'gVisor needs containerd',
    on: inCluster,
  },
  {
    all: { auto_renew_certificates: isOn, kube_external_ca_mode: isOn },
    advice: 'Certificates of an external CA cannot be renewed here',
    on: assertsAreOn,
    fixValue: false,
  },
  {
    all: {
      kube_proxy_strict_arp: isOff,
      kube_vip_arp_enabled: isOn,
      kube_vip_enabled: isOn,
      kube_proxy_mode: is('ipvs'),
    },
    advice: 'kube-vip requires kube_proxy_strict_arp: true to announce by ARP',
    on: needsStrictArp,
    fixValue: true,
  },
  {
    all: { kube_proxy_strict_arp: isOff, metallb_enabled: isOn, kube_proxy_mode: is('ipvs') },
    advice: 'MetalLB requires kube_proxy_strict_arp: true',
    on: needsStrictArp,
    fixValue: true,
  },
  {
    all: {
      kube_vip_bgp_sourceif: isFilled,
      kube_vip_bgp_sourceip: isFilled,
      kube_vip_bgp_enabled: isOn,
      kube_vip_enabled: isOn,
    },
    advice: 'kube-vip takes its BGP source from an interface or from an address, not both',
    on: (host) => onControlPlane(host) && host.release.variables.has('kube_vip_bgp_sourceif'),
  },
  {
    all: { calico_vxlan_mode: is('Never'), cloud_provider: is('azure') },
    advice: 'On Azure, Calico needs VXLAN and cannot use IP in IP',
    on: (host) => usesCalicoChecks(host) && isBefore(host, '2.27'),
  },
  {
    all: { calico_ipip_mode: isEncapsulating, calico_vxlan_mode: isEncapsulating },
    advice: 'IP in IP and VXLAN exclude each other; set one to Never',
    on: usesCalicoChecks,
  },
  {
    all: { typha_enabled: isOn, calico_datastore: isNot('kdd') },
    advice: 'Typha needs the kdd datastore',
    on: usesCalicoChecks,
  },
  {
    all: { calico_apiserver_enabled: isOn, calico_datastore: isNot('kdd') },
    advice: "Calico's API server needs the kdd datastore",
    on: usesCalicoChecks,
  },
  {
    all: { cilium_ipsec_enabled: isOn, cilium_encryption_type: isNot('ipsec') },
    advice: 'Cilium cannot use both IPsec and WireGuard',
    on: usesCilium,
  },
  {
    all: { kube_owner: isNot('root'), kube_network_plugin: is('cilium') },
    advice: 'Cilium needs kube_owner: root',
    on: (host) => isAsserted(host, 'kube_owner') && assertsAreOn(host),
    fixValue: 'root',
  },
  {
    all: {
      cilium_gateway_api_enabled: isOn,
      gateway_api_enabled: isOn,
      gateway_api_channel: is('standard'),
      gateway_api_version: isAtLeast('1.5.0'),
      cilium_version: isOlderThan('1.20.0'),
    },
    advice: 'Before 1.20, Cilium needs an older Gateway API or its experimental channel',
    on: (host) => isAsserted(host, 'gateway_api_channel') && usesCilium(host),
  },
  ...needingRbac({ dashboard_enabled: isOn }, 'The dashboard needs RBAC', '2.31'),
  ...needingRbac({ cloud_provider: is('oci') }, "Oracle's cloud controller needs RBAC", '2.27'),
  ...Object.entries({ cluster_ip: 'ClusterIP', loadbalancer_ip: 'LoadBalancer', nodeport: 'NodePort' }).map(
    ([suffix, type]) => ({
      all: { [`registry_service_${suffix}`]: isFilled, registry_service_type: isNot(type), registry_enabled: isOn },
      advice: `registry_service_${suffix} needs registry_service_type: ${type}`,
      on: onControlPlane,
    }),
  ),
  {
    all: {
      cloud_provider: is('external'),
      external_cloud_provider: (setting) => !setting.field && setting.value === '',
    },
    advice: 'An external cloud provider must be named',
    on: assertsAreOn,
  },
];

export const conflict = kubesprayRule({
  id: 'kubespray/conflict',
  severity: 'error',
  summary: 'Two settings of one host exclude each other.',
  why: 'They often stand in different files, or one is a default. Kubespray asserts some at the start, and others only when it reaches the role concerned.',
  prevents: [
    'The selected choice is not supported',
    'kube-vip require kube_proxy_strict_arp = true',
    'IP in IP and VXLAN mode is mutualy exclusive modes',
  ],
  fixes: 'unsafe',
  example: {
    files: {
      'group_vars/etcd.yml': 'etcd_deployment_type: «docker»\n',
      'group_vars/k8s_cluster.yml': 'container_manager: containerd\n',
    },
  },
  judge: ({ cluster, release }) =>
    judgeHosts(cluster, release, (host) => CONFLICTS.map((each) => conflictFault(host, each))),
});

function conflictFault(host: HostView, { all, advice, on, fixValue }: Conflict): Fault | undefined {
  const settings = passing(host, all);
  if (!settings || on?.(host) === false) return undefined;
  const { name, node, field } = settings[0]!;
  const edits = node && node === field && fixValue !== undefined ? setValue(node, fixValue) : undefined;
  const fix = unsafeFix(`Set ${name} to ${fixValue}`, edits);
  return clash(settings, `${advice}. ${host.release.label} refuses ${listed(settings.map(stated))} together.`, { fix });
}
