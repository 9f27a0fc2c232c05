import { isMissing } from '../../kubernetes/scope/scope';
import { replaceValue } from '../../text/edit/edits';
import { quote, show } from '../../text/wording';
import { resourceRule, unsafeFix } from '../rule';
import { CLUSTER } from './examples';
import { clusterLabelOf, findCluster } from './objects';
import { findSupplied, mayUseKubeadm, type Purpose } from './secrets';

/** What kubeadm's files and the documents call the same things. */
const OTHER_NAMES = new Map<string, Purpose>([
  ['kubernetes-ca', 'ca'],
  ['cluster-ca', 'ca'],
  ['etcd-ca', 'etcd'],
  ['etcd-client', 'apiserver-etcd-client'],
  ['front-proxy', 'proxy'],
  ['front-proxy-ca', 'proxy'],
  ['proxy-ca', 'proxy'],
  ['service-account', 'sa'],
]);

export const secretName = resourceRule({
  id: 'cluster-api/secret-name',
  severity: 'warning',
  summary: 'A Secret that is labelled for a Cluster has a name that Cluster API does not look up.',
  why: 'The names end in `-ca`, `-etcd`, `-apiserver-etcd-client`, `-proxy` and `-sa`. Cluster API ignores any other, and generates a CA of its own.',
  prevents: ['external certificate not found', 'certificate signed by unknown authority'],
  fixes: 'unsafe',
  kinds: ['Secret'],
  example: {
    files: {
      'cluster.yaml': CLUSTER,
      'secret.yaml': `
        apiVersion: v1
        kind: Secret
        metadata:
          name: «shop-front-proxy»
          labels:
            cluster.x-k8s.io/cluster-name: shop
        data:
          tls.crt: \${CA}
          tls.key: \${CA_KEY}`,
    },
  },
  check({ resource, scope, report }) {
    const clusterName = clusterLabelOf(resource);
    if (!clusterName || !resource.name?.startsWith(`${clusterName}-`)) return;
    const purpose = OTHER_NAMES.get(resource.name.slice(clusterName.length + 1));
    if (!purpose) return;
    const [cluster] = findCluster(scope, clusterName, resource.namespace).resources;
    if (!cluster || !mayUseKubeadm(cluster)) return;
    if (!isMissing(findSupplied({ resource, scope, report, clusterName }, purpose))) return;
    const node = resource.root.at('metadata', 'name')!;
    const meant = `${clusterName}-${purpose}`;
    report(node, `Cluster API looks for ${quote(meant)}, and never reads ${show(node)}.`, {
      related: [{ at: cluster.location, message: 'The Cluster' }],
      fix: unsafeFix(`Rename to ${quote(meant)}`, replaceValue(node, meant)),
    });
  },
});
