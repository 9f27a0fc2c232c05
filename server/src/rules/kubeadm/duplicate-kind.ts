import { kubernetesDocuments } from '../../kubernetes/classify';
import { kubeadmExample } from '../shared/examples';
import { kindOf, kubeadmDocuments, kubeadmRule } from './configuration';

export const duplicateKind = kubeadmRule({
  id: 'kubeadm/duplicate-kind',
  severity: 'error',
  summary: 'A kubeadm file has two documents of one kind.',
  why: 'kubeadm does not merge them; it refuses the file.',
  prevents: ['is specified twice in YAML file'],
  example: kubeadmExample(`
    clusterName: shop
    ---
    apiVersion: kubeadm.k8s.io/v1beta4
    kind: «ClusterConfiguration»
    certificatesDir: /srv/pki`),
  check(root, context) {
    const kind = kindOf(root);
    const documents = kubernetesDocuments(context.db, context.file);
    const first = documents.find((other) => other.root && kindOf(other.root) === kind)?.root;
    if (!first || first === root || kubeadmDocuments(context).length === 0) return;
    context.report(root.get('kind')!, `The kind ${kind} is specified twice in this file; merge the two documents.`, {
      related: [{ at: first.get('kind')!, message: 'The first one' }],
    });
  },
});
