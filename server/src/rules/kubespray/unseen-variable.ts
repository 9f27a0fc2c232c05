import { judgeHosts } from '../../ansible/kubespray/host-view';
import { isPublic } from '../../ansible/kubespray/release';
import { kubesprayRule } from './kubespray-rule';

/** These configure the clients of etcd, or do no harm on other hosts. */
const NOT_FOR_MEMBERS = /^etcd_(member_name|access_|events_access_|cert_dir|kubeadm_|config_dir|image_)/;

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
  judge({ cluster, release, assignments }) {
    const forEtcd = assignments.filter(({ name, host, value }) => {
      const variable = release.variables.get(name);
      if (!name.startsWith('etcd_') || NOT_FOR_MEMBERS.test(name) || !isPublic(variable) || value === variable.default) return false;
      return !cluster.isImagined && host.isIn('k8s_cluster') && host.get('etcd_deployment_type').value !== 'kubeadm';
    });
    const unseen = [...new Set(forEtcd.map(({ name }) => name))].filter((name) => {
      const verdicts = judgeHosts(cluster, release, (host) => (host.isIn('etcd') ? [host.isUnset(name)] : []));
      return verdicts.length > 0 && verdicts.every(Boolean);
    });
    const outranked = assignments.filter(({ name }) => name.endsWith('_checksums') && release.variables.get(name)?.origin === 'fixed');
    return [
      ...forEtcd.filter(({ name }) => unseen.includes(name)).map(({ name, field }) => ({
        at: field.key,
        message: `No etcd host sees ${name}, as etcd is not part of k8s_cluster. Set it in group_vars/all.`,
      })),
      ...outranked.map(({ name, field }) => ({
        at: field.key,
        message: `${release.label} keeps ${name} in a role's vars, which outrank the inventory, so this has no effect.`,
      })),
    ];
  },
});
