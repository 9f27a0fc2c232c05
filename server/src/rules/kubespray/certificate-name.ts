import type { Node } from '../../text/tree';
import { altName, altNameInAnyCase } from '../kubeadm/forms';
import { reportForm, type ValueForm } from '../shared/value-forms';
import { kubesprayRule, type Fault } from './kubespray-rule';

/** The variables that go into the names of the API server's and etcd's certificates. */
const FORMS: ReadonlyMap<string, ValueForm> = new Map([
  ['supplementary_addresses_in_ssl_keys', altNameInAnyCase],
  ['apiserver_loadbalancer_domain_name', altNameInAnyCase],
  ['loadbalancer_apiserver', altNameInAnyCase],
  ['kube_vip_address', altNameInAnyCase],
  ['etcd_cert_alt_names', altNameInAnyCase],
  ['etcd_cert_alt_ips', altName],
]);

export const certificateName = kubesprayRule({
  id: 'kubespray/certificate-name',
  severity: 'warning',
  summary: 'A name for a certificate is a URL, a range or otherwise no DNS name or address.',
  why: 'Kubespray passes these values to kubeadm as they are, and kubeadm refuses its configuration in the middle of the play.',
  prevents: ['is not a valid IP address, DNS label or a DNS label with subdomain wildcards'],
  fixes: 'unsafe',
  example: {
    settings: { kubesprayVersion: '2.28.0' },
    files: { 'group_vars/k8s_cluster.yml': 'supplementary_addresses_in_ssl_keys: [«https://api.example.com»]\n' },
  },
  judge({ values }) {
    const faults: Fault[] = [];
    for (const { name, node } of values) {
      const form = FORMS.get(name);
      if (!form) continue;
      for (const each of namesIn(node))
        reportForm(each, form, (at, message, details) => faults.push({ ...details, at, message }));
    }
    return faults;
  },
});

/** Kubespray drops empty ones. */
function namesIn(node: Node): Node[] {
  return (node.kind === 'scalar' ? [node] : [...node.items, ...node.select('address')]).filter(({ string }) => string);
}
