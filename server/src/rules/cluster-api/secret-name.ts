import { replaceValue } from '../../text/edit/edits';
import { quote, show } from '../../text/wording';
import { isAbsent } from '../shared/near-miss';
import { resourceRule, unsafeFix } from '../rule';
import { CLUSTER } from './examples';
import { CLUSTER_NAME_LABEL, GROUP } from './objects';
import { mayUseKubeadm, type Purpose } from './secrets';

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
  check(context) {
    const { root, name, namespace } = context.resource;
    const clusterName = root.at('metadata', 'labels', CLUSTER_NAME_LABEL)?.string;
    const purpose =
      clusterName && name?.startsWith(`${clusterName}-`)
        ? OTHER_NAMES.get(name.slice(clusterName.length + 1))
        : undefined;
    if (!clusterName || !purpose) return;
    const meant = `${clusterName}-${purpose}`;
    const [cluster] = context.scope.find({ kind: 'Cluster', group: GROUP, name: clusterName, namespace }).resources;
    if (
      !cluster ||
      !mayUseKubeadm(cluster) ||
      !isAbsent(context, { kind: 'Secret', group: '', name: meant, namespace })
    )
      return;
    const node = root.at('metadata', 'name')!;
    context.report(node, `Cluster API looks for ${quote(meant)}, and never reads ${show(node)}.`, {
      related: [{ at: cluster.location, message: 'The Cluster' }],
      fix: unsafeFix(`Rename to ${quote(meant)}`, replaceValue(node, meant)),
    });
  },
});
