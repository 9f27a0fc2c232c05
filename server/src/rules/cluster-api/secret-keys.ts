import { isMissing } from '../../kubernetes/scope/scope';
import { dataKey, dataKeysOf, mayGainKeys } from '../../kubernetes/data/keys';
import { renameKey } from '../../text/edit/edits';
import { listed, quote } from '../../text/wording';
import { resourceRule, unsafeFix, type ResourceContext } from '../rule';
import { CLUSTER } from './examples';
import { etcdOfCluster, findSupplied, mayUseKubeadm, suppliedSecret, type SuppliedSecret } from './secrets';

const LOOK_ALIKES = new Map([
  ['tls.crt', /(crt|cert|pub)$/i],
  ['tls.key', /key$/i],
  ['value', /config|^value\./i],
]);

export const secretKeys = resourceRule({
  id: 'cluster-api/secret-keys',
  severity: 'error',
  summary: 'A Secret that is supplied to a Cluster lacks a key that Cluster API reads.',
  why:
    "Whatever the Secret's type, certificates are read from `tls.crt` and `tls.key`, and the kubeconfig from `value`. " +
    'Only the CA of an external etcd needs no key.',
  prevents: ['missing data for key tls.crt', 'missing key data', 'missing key "value" in secret data'],
  fixes: 'unsafe',
  kinds: ['Secret'],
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
    const { resource, report } = context;
    const supplied = context.once(suppliedSecret);
    if (!supplied || mayGainKeys(resource)) return;
    const present = dataKeysOf(resource);
    for (const key of keysNeeded(supplied, context).filter((name) => !dataKey(resource, name))) {
      const slips = present.filter(({ name }) => !LOOK_ALIKES.has(name) && LOOK_ALIKES.get(key)!.test(name));
      const slip = slips.length === 1 ? slips[0] : undefined;
      const had = listed(
        present.map(({ name }) => quote(name)),
        'and',
        5,
      );
      report(
        slip?.key ?? resource.location,
        `Cluster API reads the key "${key}" of ${resource.label}, which has only ${had} (missing data for key).`,
        {
          // A CA's key may stay outside the cluster, with every certificate signed there.
          uncertain: supplied.uncertain || (key === 'tls.key' && supplied.purpose === 'ca'),
          fix: slip && unsafeFix(`Rename to "${key}"`, renameKey(slip, key)),
        },
      );
    }
  },
});

function keysNeeded({ purpose, cluster, clusterName }: SuppliedSecret, context: ResourceContext): string[] {
  if (purpose === 'kubeconfig') return ['value'];
  if (!mayUseKubeadm(cluster)) return [];
  const kubeconfig = purpose === 'ca' ? findSupplied(context, clusterName, 'kubeconfig') : undefined;
  const isExternalCa = kubeconfig !== undefined && !isMissing(kubeconfig);
  const needsNoKey = isExternalCa || (purpose === 'etcd' && etcdOfCluster(cluster, context) !== 'stacked');
  return needsNoKey ? ['tls.crt'] : ['tls.crt', 'tls.key'];
}
