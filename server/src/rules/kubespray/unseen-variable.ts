import type { Assignment } from '../../ansible/kubespray/assignments';
import { onEveryHost } from '../../ansible/kubespray/host-view';
import { isPublic } from '../../ansible/kubespray/catalog/release';
import { kubesprayRule, type Fault, type KubesprayContext } from './kubespray-rule';

/** These configure the clients of etcd, or do no harm on other hosts. */
const NOT_FOR_MEMBERS = /^etcd_(member_name|access_|events_access_|cert_dir|kubeadm_|config_dir|image_)/;

export const unseenVariable = kubesprayRule({
  id: 'kubespray/unseen-variable',
  severity: 'warning',
  summary: 'A variable is set where the Kubespray role that reads it does not see it.',
  why: [
    "`etcd` is not part of `k8s_cluster`, so hosts that only run etcd do not see that group's variables.",
    'And from 2.28 the checksum tables are role vars, which outrank the inventory.',
  ].join(' '),
  example: {
    settings: { kubesprayVersion: '2.28.0' },
    files: {
      'inventory.ini': '[kube_control_plane]\nnode1\n\n[etcd]\nnode2\n',
      'group_vars/k8s_cluster.yml': '«etcd_quota_backend_bytes»: "4294967296"\n',
    },
  },
  judge: (context) => [...etcdFaults(context), ...checksumFaults(context)],
});

function etcdFaults({ cluster, release, assignments }: KubesprayContext): Fault[] {
  if (cluster.hasAssumedHost || cluster.members.get('etcd')!.size === 0) return [];
  const isMeantForMembers = ({ name, host, value, variable }: Assignment) => {
    if (!name.startsWith('etcd_') || NOT_FOR_MEMBERS.test(name) || !isPublic(variable) || value === variable.default)
      return false;
    return host.isIn('k8s_cluster') && host.get('etcd_deployment_type').value !== 'kubeadm';
  };
  const candidates = assignments.filter(isMeantForMembers);
  const isUnseen = (name: string) => onEveryHost(cluster, release, (host) => !host.isIn('etcd') || host.isUnset(name));
  const unseen = [...new Set(candidates.map(({ name }) => name))].filter(isUnseen);
  return candidates
    .filter(({ name }) => unseen.includes(name))
    .map(({ name, field }) => ({
      at: field.key,
      message: `No etcd host sees ${name}, as etcd is not part of k8s_cluster. Set it in group_vars/all.`,
    }));
}

function checksumFaults({ release: { label }, assignments }: KubesprayContext): Fault[] {
  return assignments
    .filter(({ name, variable }) => name.endsWith('_checksums') && variable?.origin === 'fixed')
    .map(({ name, field }) => ({
      at: field.key,
      message: `${label} keeps ${name} in a role's vars, which outrank the inventory, so this has no effect.`,
    }));
}
