import { replaceValue } from '../../text/edit/edits';
import { quote } from '../../text/wording';
import { isAbsent } from '../shared/near-miss';
import { resourceRule, unsafeFix } from '../rule';
import { CLUSTER } from './examples';
import { GROUP } from './objects';
import { suppliedSecret } from './secrets';

export const secretNamespace = resourceRule({
  id: 'cluster-api/secret-namespace',
  severity: 'warning',
  summary: 'A Secret that is meant for a Cluster lies in another namespace.',
  why: "Nothing refers to these Secrets: Cluster API looks them up by name in the Cluster's namespace, and generates a CA of its own if it finds none.",
  prevents: ['certificate signed by unknown authority'],
  fixes: 'unsafe',
  kinds: ['Secret'],
  example: {
    files: {
      'cluster.yaml': CLUSTER.replace('metadata:', 'metadata:\n    namespace: fleet'),
      'secret.yaml': `
        apiVersion: v1
        kind: Secret
        metadata:
          name: shop-ca
          namespace: «default»
          labels:
            cluster.x-k8s.io/cluster-name: shop
        data:
          tls.crt: \${CA}
          tls.key: \${CA_KEY}`,
    },
  },
  check(context) {
    const { resource, scope, report } = context;
    const supplied = context.once(suppliedSecret);
    const node = resource.root.at('metadata', 'namespace');
    // A kubeconfig is often copied to where some other tool reads it.
    if (!supplied || supplied.cluster || supplied.purpose === 'kubeconfig' || !node) return;
    const {
      resources: [cluster],
      isDistant,
    } = scope.find({ kind: 'Cluster', group: GROUP, name: supplied.clusterName });
    const namespace = cluster?.namespace;
    if (
      !cluster ||
      !namespace ||
      isDistant ||
      !isAbsent(context, { kind: 'Secret', group: '', name: resource.name!, namespace })
    )
      return;
    report(
      node,
      `Cluster API looks for ${quote(resource.name!)} in ${quote(namespace)}, the namespace of its Cluster, and will not find it here.`,
      {
        related: [{ at: cluster.location, message: 'The Cluster' }],
        fix: unsafeFix(`Move the Secret to ${quote(namespace)}`, replaceValue(node, namespace)),
      },
    );
  },
});
