import { isMissing } from '../../kubernetes/scope/scope';
import { replaceValue } from '../../text/edit/edits';
import { quote } from '../../text/wording';
import { unsafeFix } from '../rule';
import { CLUSTER } from './examples';
import { findCluster } from './objects';
import { findSupplied, suppliedSecretRule } from './secrets';

export const secretNamespace = suppliedSecretRule({
  id: 'cluster-api/secret-namespace',
  severity: 'warning',
  summary: 'A Secret that is meant for a Cluster lies in another namespace.',
  why: "Nothing refers to these Secrets: Cluster API looks them up by name in the Cluster's namespace, and generates a CA of its own if it finds none.",
  prevents: ['certificate signed by unknown authority'],
  fixes: 'unsafe',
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
    const { resource, scope, clusterName, purpose, report } = context;
    const node = resource.root.at('metadata', 'namespace');
    // A kubeconfig is often copied to where some other tool reads it.
    if (context.cluster || purpose === 'kubeconfig' || !node) return;
    const { resources, isDistant } = findCluster(scope, clusterName);
    const [cluster] = resources;
    const namespace = cluster?.namespace;
    if (!namespace || isDistant || !isMissing(findSupplied(context, purpose, namespace))) return;
    const fact = `Cluster API looks for ${quote(resource.name!)} in ${quote(namespace)}, the namespace of its Cluster`;
    report(node, `${fact}, and will not find it here.`, {
      related: [{ at: cluster.location, message: 'The Cluster' }],
      fix: unsafeFix(`Move the Secret to ${quote(namespace)}`, replaceValue(node, namespace)),
    });
  },
});
