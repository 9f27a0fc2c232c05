import { onControlPlane, usesCalicoChecks, usesCilium, type Condition } from '../../ansible/kubespray/conditions';
import { isOn, judgeHosts, type HostView } from '../../ansible/kubespray/host-view';
import type { Release } from '../../ansible/kubespray/catalog/release';
import { listed } from '../../text/wording';
import { clash, kubesprayRule, stated, type Fault } from './kubespray-rule';
import { is, passing, type Tests } from './setting-tests';

interface Need {
  /** The finding lies on the first of these that the inventory sets. */
  readonly when: Tests;
  readonly on?: Condition;
  /** A pattern stands for those variables that the release refuses to leave empty. */
  readonly needs: string | RegExp;
}

const inTreeProvider = (name: string): Tests => ({ cloud_provider: is(name) });
const externalProvider = (name: string): Tests => ({
  external_cloud_provider: is(name),
  cloud_provider: is('external'),
});

const NEEDS: readonly Need[] = [
  { when: { metallb_enabled: isOn }, needs: /^metallb_/ },
  {
    when: { metallb_protocol: is('bgp'), metallb_enabled: isOn },
    on: (host) =>
      host.release.variables.get('metallb_peers')?.isAsserted === true &&
      host.get('metallb_speaker_enabled').value !== false,
    needs: 'metallb_peers',
  },
  {
    when: { cilium_encryption_enabled: isOn, cilium_encryption_type: is('ipsec'), cilium_tunnel_mode: is('vxlan') },
    on: usesCilium,
    needs: 'cilium_ipsec_key',
  },
  {
    when: { kube_network_plugin: is('custom_cni') },
    on: (host) => host.isUnset('custom_cni_chart_release_name'),
    needs: 'custom_cni_manifests',
  },
  { when: { peer_with_calico_rr: isOn }, on: usesCalicoChecks, needs: 'cluster_id' },
  { when: inTreeProvider('azure'), needs: /^azure_(?!csi_)/ },
  { when: inTreeProvider('oci'), needs: /^oci_/ },
  { when: inTreeProvider('openstack'), needs: /^openstack_/ },
  { when: inTreeProvider('vsphere'), needs: /^vsphere_/ },
  { when: externalProvider('huaweicloud'), needs: /^external_huaweicloud_/ },
  { when: externalProvider('oci'), needs: /^external_oracle_/ },
  { when: externalProvider('openstack'), needs: /^external_openstack_/ },
  { when: externalProvider('vsphere'), needs: /^external_vsphere_(?!kubernetes_cluster_id)/ },
  { when: { azure_csi_enabled: isOn }, needs: /^azure_csi_/ },
  { when: { cinder_csi_enabled: isOn }, needs: /^cinder_/ },
  { when: { gcp_pd_csi_enabled: isOn }, needs: /^gcp_pd_csi_/ },
  { when: { upcloud_csi_enabled: isOn }, needs: /^upcloud_/ },
  { when: { vsphere_csi_enabled: isOn }, needs: /^external_vsphere_/ },
];

/** What people keep out of an inventory, and pass with `-e`. */
const CREDENTIAL = /password|secret|user(name)?$|(client|tenant|subscription)_id$/;

export const missingVariable = kubesprayRule({
  id: 'kubespray/missing-variable',
  severity: 'warning',
  summary: 'A feature is switched on, and a variable that it needs is unset or empty.',
  why: [
    'Kubespray stops when it reaches the role concerned, which for add-ons and cloud providers is near the end of the play.',
    "It is only a note where the rest is likely kept elsewhere: when just credentials are missing, or all of a provider's settings, or the hosts.",
  ].join(' '),
  prevents: ['metallb_ip_range is mandatory to be specified for MetalLB', 'external_vsphere_vcenter_ip is missing'],
  example: {
    settings: { kubesprayVersion: '2.28.0' },
    files: {
      'inventory.ini': '[kube_control_plane]\nnode1\n\n[etcd]\nnode1\n',
      'group_vars/k8s_cluster.yml': 'kube_network_plugin: «custom_cni»\n',
    },
  },
  judge: ({ cluster, release }) =>
    judgeHosts(cluster, release, (host) =>
      onControlPlane(host) ? NEEDS.map((need) => needFault(host, need, cluster.hasAssumedHost)) : [],
    ),
});

function needFault(host: HostView, { when, on, needs }: Need, isPartOutOfView: boolean): Fault | undefined {
  const causes = passing(host, when);
  if (!causes || on?.(host) === false) return undefined;
  const names = namesOf(host.release, needs);
  const missing = names.filter((name) => isEmpty(host, name));
  if (missing.length === 0) return undefined;
  const isUntouchedProvider = names.length > 1 && names.every((name) => host.isUnset(name));
  const isKeptElsewhere = isPartOutOfView || isUntouchedProvider || missing.every((name) => CREDENTIAL.test(name));
  const message = `${host.release.label} gets no value for ${listed(missing)}, and so stops with ${stated(causes[0]!)}.`;
  return clash(causes, message, { severity: isKeptElsewhere ? 'info' : 'warning' });
}

function namesOf({ variables }: Release, needs: Need['needs']): string[] {
  if (typeof needs === 'string') return variables.has(needs) ? [needs] : [];
  return [...variables].filter(([name, { isRequired }]) => isRequired && needs.test(name)).map(([name]) => name);
}

function isEmpty(host: HostView, name: string): boolean {
  const { node } = host.get(name);
  if (node) return node.kind === 'scalar' ? node.isNull || node.string === '' : node.children.length === 0;
  const { origin, default: fallback } = host.release.variables.get(name)!;
  // A default that the catalog leaves out is a template, mostly one that reads the environment.
  const hasEmptyDefault = fallback === null || fallback === '' || (Array.isArray(fallback) && fallback.length === 0);
  return host.isUnset(name) && (origin !== 'default' || hasEmptyDefault);
}
