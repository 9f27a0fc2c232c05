import { setValue } from '../../ansible/edits';
import { assertsAreOn, usesCalicoChecks } from '../../ansible/kubespray/conditions';
import { isOff, isOn, judgeHosts, type HostView, type Setting } from '../../ansible/kubespray/host-view';
import { compareVersions } from '../../text/versions';
import { listed } from '../../text/wording';
import { unsafeFix } from '../rule';
import { clash, kubesprayRule, stated, type Fault } from './kubespray-rule';

type Test = (setting: Setting) => boolean;

/** It holds when every one of `all` passes its test. The finding lies on the first of them that the inventory sets. */
interface Conflict {
  readonly all: Readonly<Record<string, Test>>;
  readonly advice: string;
  readonly on?: (host: HostView) => boolean;
  /** A value for the first variable that settles it. */
  readonly mend?: string | boolean;
}

const is =
  (...values: readonly unknown[]): Test =>
  ({ value }) =>
    values.includes(value);
const isNot =
  (...values: readonly unknown[]): Test =>
  ({ value }) =>
    value !== undefined && !values.includes(value);
const isFilled: Test = ({ value }) => typeof value === 'string' && value !== '';
const isEncapsulating = is('Always', 'CrossSubnet');
const inCluster = (host: HostView) => host.isIn('k8s_cluster');
const onControlPlane = (host: HostView) => host.isIn('kube_control_plane');
const before = (version: string) => (host: HostView) => compareVersions(host.release.version, version) < 0;

const CONFLICTS: readonly Conflict[] = [
  {
    all: { etcd_deployment_type: is('docker'), container_manager: isNot('docker') },
    advice: 'etcd can run in Docker only where Docker is the runtime. Hosts that only run etcd do not see the variables of k8s_cluster',
    on: (host) => host.isIn('etcd') || !before('2.28')(host),
    mend: 'host',
  },
  { all: { download_localhost: isOn, download_run_once: isOff }, advice: 'download_localhost requires download_run_once' },
  { all: { kata_containers_enabled: isOn, container_manager: is('docker') }, advice: 'Kata Containers need containerd or CRI-O', on: inCluster },
  { all: { gvisor_enabled: isOn, container_manager: isNot('containerd') }, advice: 'gVisor needs containerd', on: inCluster },
  {
    all: { auto_renew_certificates: isOn, kube_external_ca_mode: isOn },
    advice: 'Certificates of an external CA cannot be renewed here',
    on: assertsAreOn,
    mend: false,
  },
  {
    all: { kube_proxy_strict_arp: isOff, kube_vip_arp_enabled: isOn, kube_vip_enabled: isOn, kube_proxy_mode: is('ipvs') },
    advice: 'kube-vip requires kube_proxy_strict_arp: true to announce by ARP',
    on: onControlPlane,
    mend: true,
  },
  {
    all: { kube_proxy_strict_arp: isOff, metallb_enabled: isOn, kube_proxy_mode: is('ipvs') },
    advice: 'MetalLB requires kube_proxy_strict_arp: true',
    on: onControlPlane,
    mend: true,
  },
  {
    all: { calico_ipip_mode: isEncapsulating, calico_vxlan_mode: isEncapsulating },
    advice: 'IP in IP and VXLAN exclude each other; set one to Never',
    on: usesCalicoChecks,
  },
  { all: { typha_enabled: isOn, calico_datastore: isNot('kdd') }, advice: 'Typha needs the kdd datastore', on: usesCalicoChecks },
  {
    all: { calico_apiserver_enabled: isOn, calico_datastore: isNot('kdd') },
    advice: "Calico's API server needs the kdd datastore",
    on: usesCalicoChecks,
  },
  {
    all: { cilium_ipsec_enabled: isOn, cilium_encryption_type: isNot('ipsec'), kube_network_plugin: is('cilium') },
    advice: 'Cilium cannot use both IPsec and WireGuard',
  },
  {
    all: { rbac_enabled: isOff, dashboard_enabled: isOn },
    advice: 'The dashboard needs RBAC',
    on: (host) => before('2.31')(host) && assertsAreOn(host),
  },
  ...Object.entries({ cluster_ip: 'ClusterIP', loadbalancer_ip: 'LoadBalancer', nodeport: 'NodePort' }).map(([suffix, type]) => ({
    all: { [`registry_service_${suffix}`]: isFilled, registry_service_type: isNot(type), registry_enabled: isOn },
    advice: `That needs registry_service_type: ${type}`,
    on: onControlPlane,
  })),
  {
    all: { cloud_provider: is('external'), external_cloud_provider: (setting) => !setting.field && setting.value === '' },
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
    judgeHosts(cluster, release, (host) => [...CONFLICTS.flatMap((each) => conflictFaults(host, each)), ...demandFaults(host)]),
});

function conflictFaults(host: HostView, { all, advice, on, mend }: Conflict): Fault[] {
  if (!Object.entries(all).every(([name, test]) => test(host.get(name))) || on?.(host) === false) return [];
  const settings = Object.keys(all).map((name) => host.get(name));
  const { name, node, field } = settings[0]!;
  const fix = node && node === field && mend !== undefined ? unsafeFix(`Set ${name} to ${mend}`, setValue(node, mend)) : undefined;
  return clash(settings, `${host.release.label} refuses ${listed(settings.map(stated))} together. ${advice}.`, { fix });
}

/** Asserts that are more than a clash of values. */
function demandFaults(host: HostView): Fault[] {
  const { label, variables } = host.release;
  const lacks = (name: string, ...causes: Setting[]) =>
    host.isUnset(name) ? clash(causes, `${label} needs ${name} with ${stated(causes[0]!)}.`, { uncertain: true }) : [];
  const [plugin, metallb, encryption] = [host.get('kube_network_plugin'), host.get('metallb_enabled'), host.get('cilium_encryption_enabled')];
  const usesIpsec =
    plugin.value === 'cilium' &&
    isOn(encryption) &&
    host.get('cilium_encryption_type').value === 'ipsec' &&
    host.get('cilium_tunnel_mode').value === 'vxlan';
  const admission = host.get('kube_apiserver_enable_admission_plugins');
  const isJoined = admission.node?.items[0]?.string?.includes(',') && before('2.28')(host) && !before('2.21')(host);
  return [
    ...(isOn(metallb) && variables.has('metallb_ip_range') && onControlPlane(host) ? lacks('metallb_ip_range', metallb) : []),
    ...(usesIpsec ? lacks('cilium_ipsec_key', encryption) : []),
    ...(plugin.value === 'custom_cni' && variables.has('custom_cni_manifests') && host.isUnset('custom_cni_chart_release_name')
      ? lacks('custom_cni_manifests', plugin)
      : []),
    ...(isOn(host.get('peer_with_calico_rr')) && usesCalicoChecks(host) && onControlPlane(host)
      ? lacks('cluster_id', host.get('peer_with_calico_rr'))
      : []),
    ...(isJoined ? clash([admission], `${label} wants one admission plugin in each item of ${admission.name}, with no commas.`) : []),
  ];
}
