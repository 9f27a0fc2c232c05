import { isMissing } from '../../kubernetes/scope/scope';
import { dataKey, dataKeysOf, mayGainKeys } from '../../kubernetes/data/keys';
import { renameKey } from '../../text/edit/edits';
import { listed, quote } from '../../text/wording';
import { unsafeFix } from '../rule';
import { CLUSTER } from './examples';
import { findSupplied, hasStackedEtcd, mayUseKubeadm, suppliedSecretRule, type SecretContext } from './secrets';

const LOOK_ALIKES = new Map([
  ['tls.crt', /(crt|cert|pub)$/i],
  ['tls.key', /key$/i],
  ['value', /config|^value\./i],
]);

export const secretKeys = suppliedSecretRule({
  id: 'cluster-api/secret-keys',
  severity: 'error',
  summary: 'A Secret that is supplied to a Cluster lacks a key that Cluster API reads.',
  why:
    "Whatever the Secret's type, certificates are read from `tls.crt` and `tls.key`, and the kubeconfig from `value`. " +
    'Only the CA of an external etcd needs no key.',
  prevents: ['missing data for key tls.crt', 'missing key data', 'missing key "value" in secret data'],
  fixes: 'unsafe',
  example: {
    files: {
      'cluster.yaml': CLUSTER,
      'secret.yaml': `
        apiVersion: v1
        kind: Secret
        metadata:
          name: shop-kubeconfig
          labels:
            cluster.x-k8s.io/cluster-name: shop
        stringData:
          «kubeconfig»: \${KUBECONFIG_TEXT}`,
    },
  },
  check(context) {
    const { resource, purpose, uncertain, report } = context;
    if (mayGainKeys(resource)) return;
    const present = dataKeysOf(resource);
    const names = present.map(({ name }) => quote(name));
    for (const key of keysNeeded(context).filter((name) => !dataKey(resource, name))) {
      const similar = present.filter(({ name }) => !LOOK_ALIKES.has(name) && LOOK_ALIKES.get(key)!.test(name));
      const misnamed = similar.length === 1 ? similar[0] : undefined;
      const fault = `Cluster API reads the key "${key}" of ${resource.label}, which has only ${listed(names, 'and', 5)}`;
      report(misnamed?.key ?? resource.location, `${fault} (missing data for key).`, {
        // A CA's key may stay outside the cluster, with every certificate signed there.
        uncertain: uncertain || (key === 'tls.key' && purpose === 'ca'),
        fix: misnamed && unsafeFix(`Rename to "${key}"`, renameKey(misnamed, key)),
      });
    }
  },
});

function keysNeeded(context: SecretContext): string[] {
  const { purpose, cluster } = context;
  if (purpose === 'kubeconfig') return ['value'];
  if (!mayUseKubeadm(cluster)) return [];
  const isExternalCa = purpose === 'ca' && !isMissing(findSupplied(context, 'kubeconfig'));
  const needsNoKey = isExternalCa || (purpose === 'etcd' && !hasStackedEtcd(context));
  return needsNoKey ? ['tls.crt'] : ['tls.crt', 'tls.key'];
}
