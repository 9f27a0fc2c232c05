import { assertsAreOn } from '../../ansible/kubespray/conditions';
import { onEveryHost } from '../../ansible/kubespray/host-view';
import { quote } from '../../text/wording';
import { kubesprayRule } from './kubespray-rule';

const DNS_LABEL = /^[a-z\d]([-a-z\d]*[a-z\d])?$/;

export const hostName = kubesprayRule({
  id: 'kubespray/host-name',
  severity: 'error',
  summary: "A cluster host's name is not a lower-case DNS name.",
  why: "The name in the inventory becomes the name of the node, so Kubespray refuses capitals and underscores. The machine's address goes in `ansible_host`.",
  prevents: ['Stop if bad hostname', 'Hostname must consist of lower case alphanumeric characters'],
  example: {
    settings: { kubesprayVersion: '2.28.0' },
    files: {
      'inventory.ini': `
        [kube_control_plane]
        «Node_1»

        [etcd:children]
        kube_control_plane`,
    },
  },
  judge({ cluster, release }) {
    const hosts = [...cluster.members.get('k8s_cluster')!, ...cluster.members.get('etcd')!];
    const misnamed = hosts.filter(({ name }) => !name.split('.').every((label) => DNS_LABEL.test(label)));
    if (misnamed.length === 0 || !onEveryHost(cluster, release, assertsAreOn)) return [];
    return misnamed.map(({ name, at }) => ({
      at,
      message: `${release.label} takes only lower-case letters, digits, "-" and "." in a host's name, not ${quote(name)} (Stop if bad hostname).`,
    }));
  },
});
