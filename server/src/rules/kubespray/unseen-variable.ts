import { judgeHosts } from '../../ansible/kubespray/host-view';
import { isPublic } from '../../ansible/kubespray/release';
import { kubesprayRule } from './kubespray-rule';

/** These configure the clients of etcd, which are in k8s_cluster. */
const FOR_CLIENTS = /^etcd_(access_|events_access_|cert_dir|kubeadm_|config_dir|image_)/;

export const unseenVariable = kubesprayRule({
  id: 'kubespray/unseen-variable',
  severity: 'warning',
  summary: 'A variable is set where the Kubespray role that reads it does not see it.',
  why: [
    '`etcd` is not part of `k8s_cluster`, so hosts that only run etcd do not see that group\'s variables.',
    'And from 2.28 the checksum tables are role vars, which outrank the inventory.',
  ].join(' '),
  example: {
    settings: { kubesprayVersion: '2.28.0' },
    files: {
      'inventory.ini': '[kube_control_plane]\nnode1\n\n[etcd]\nnode2\n',
      'group_vars/k8s_cluster.yml': '«etcd_quota_backend_bytes»: "4294967296"\n',
    },
  },
  judge: ({ cluster, release, assignments }) =>
    assignments.map(({ name, field, host, value }) => {
      const variable = release.variables.get(name);
      if (variable?.origin === 'fixed' && name.endsWith('_checksums')) {
        return { at: field.key, message: `${release.label} keeps ${name} in a role's vars, which outrank the inventory, so this has no effect.` };
      }
      const isForEtcd = name.startsWith('etcd_') && !FOR_CLIENTS.test(name) && isPublic(variable) && value !== variable.default;
      if (!isForEtcd || cluster.isImagined || !host.isIn('k8s_cluster') || host.get('etcd_deployment_type').value === 'kubeadm') return undefined;
      const onEtcdHosts = judgeHosts(cluster, release, (other) => (other.isIn('etcd') ? [other.isUnset(name)] : []));
      if (onEtcdHosts.length === 0 || !onEtcdHosts.every(Boolean) || name === 'etcd_member_name') return undefined;
      return { at: field.key, message: `No etcd host sees ${name}, as etcd is not part of k8s_cluster. Set it in group_vars/all.` };
    }),
});
