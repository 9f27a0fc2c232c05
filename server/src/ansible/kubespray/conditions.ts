// When Kubespray reaches its asserts on a host.
import { compareVersions } from '../../values/versions';
import type { Release } from './catalog/release';
import { isOff, isOn, type HostView } from './host-view';

export type Condition = (host: HostView) => boolean;

export const always: Condition = () => true;

export const onControlPlane: Condition = (host) => host.isIn('kube_control_plane');

export const isBefore = ({ release }: { release: Release }, version: string): boolean =>
  compareVersions(release.version, version) < 0;

/** For the asserts that `ignore_assert_errors` turns off. */
export function assertsAreOn(host: HostView): boolean {
  const setting = host.get('ignore_assert_errors');
  return isOff(setting) || !setting.field;
}

export function usesCalicoChecks(host: HostView): boolean {
  return host.isIn('k8s_cluster') && host.get('kube_network_plugin').value === 'calico' && assertsAreOn(host);
}

export function usesCilium(host: HostView): boolean {
  return host.get('kube_network_plugin').value === 'cilium' || isOn(host.get('cilium_deploy_additionally'));
}

export function usesIpv4(host: HostView): boolean {
  const stack = host.get('ipv4_stack');
  return !host.release.variables.has('ipv4_stack') || isOn(stack) || (!stack.field && !isOff(stack));
}

export function usesIpv6(host: HostView): boolean {
  const hasStack = host.release.variables.has('ipv6_stack') && !host.isUnset('ipv6_stack');
  return isOn(host.get(hasStack ? 'ipv6_stack' : 'enable_dual_stack_networks'));
}

const enabled = (name: string) => (host: HostView) => isOn(host.get(name));
const equal = (name: string, value: string) => (host: HostView) => host.get(name).value === value;

/** The first pattern that fits a name decides. */
const CONDITIONS: readonly (readonly [names: RegExp, Condition])[] = [
  [/^(dns_mode|kube_proxy_mode|cert_management|resolvconf_mode|container_manager)$/, always],
  [/^etcd_deployment_type$/, (host) => host.isIn('etcd') || !isBefore(host, '2.28')],
  [/^kube_network_plugin$/, (host) => assertsAreOn(host) || !isBefore(host, '2.28')],
  [/^cloud_provider$/, assertsAreOn],
  [/^external_cloud_provider$/, (host) => host.get('cloud_provider').value === 'external' && assertsAreOn(host)],
  [/^calico_ipip_mode_ipv6$/, (host) => usesCalicoChecks(host) && usesIpv6(host)],
  [/^calico_/, usesCalicoChecks],
  [/^cilium_encryption_type$/, (host) => usesCilium(host) && isOn(host.get('cilium_encryption_enabled'))],
  [/^cilium_/, usesCilium],
  [/^registry_/, enabled('registry_enabled')],
  [
    /^cluster_id$/,
    (host) => usesCalicoChecks(host) && isOn(host.get('peer_with_calico_rr')) && !isBefore(host, '2.25'),
  ],
  [/^kube_apiserver_enable_admission_plugins$/, (host) => !isBefore(host, '2.21') && isBefore(host, '2.28')],
  [/^ip$/, assertsAreOn],
  [/^azure_csi_/, enabled('azure_csi_enabled')],
  [/^azure_/, equal('cloud_provider', 'azure')],
  [/^oci_/, equal('cloud_provider', 'oci')],
  [/^external_oracle_/, equal('external_cloud_provider', 'oci')],
];

/** When the asserts on a variable run, if we know. */
export function conditionOf(name: string): Condition | undefined {
  return CONDITIONS.find(([names]) => names.test(name))?.[1];
}
