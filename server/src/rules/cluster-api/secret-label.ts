import { addField } from '../../text/edit/edits';
import { quote, show } from '../../text/wording';
import { changeTo, safeFix } from '../rule';
import { mayHaveOtherFields } from '../shared/fields';
import { CLUSTER } from './examples';
import { CLUSTER_NAME_LABEL } from './objects';
import { mayUseKubeadm, suppliedSecretRule } from './secrets';

export const secretLabel = suppliedSecretRule({
  id: 'cluster-api/secret-label',
  severity: 'error',
  summary: `A Secret that is supplied to a Cluster lacks the label ${CLUSTER_NAME_LABEL}.`,
  why:
    'Since Cluster API 1.5 the controllers cache only Secrets with this label, so they never see a kubeconfig without it. ' +
    'CAs are still found by a slower read, but the documents demand the label on all.',
  prevents: ['error fetching REST client config for remote cluster', 'Secret "shop-kubeconfig" not found'],
  fixes: 'safe',
  example: {
    files: {
      'cluster.yaml': CLUSTER,
      'secret.yaml': `
        apiVersion: v1
        kind: Secret
        metadata:
          name: «shop-kubeconfig»
        stringData:
          value: \${KUBECONFIG_TEXT}`,
    },
  },
  check({ resource, clusterName, purpose, cluster, uncertain, report }) {
    if (purpose !== 'kubeconfig' && !mayUseKubeadm(cluster)) return;
    const metadata = resource.root.get('metadata')!;
    const labels = metadata.field('labels');
    const label = labels?.get(CLUSTER_NAME_LABEL);
    if (label?.isUnknown || label?.text === clusterName || mayHaveOtherFields(labels)) return;
    const related = cluster && [{ at: cluster.location, message: 'The Cluster' }];
    if (label) {
      const message = `By its name this Secret belongs to the cluster ${quote(clusterName)}, but its ${CLUSTER_NAME_LABEL} says ${show(label)}.`;
      return report(label, message, { uncertain: true, related, fix: changeTo(label, clusterName) });
    }
    const outcome =
      purpose === 'kubeconfig' ? 'the controllers never see it (not found)' : "the controllers' cache does not hold it";
    const edits = labels
      ? addField(labels, CLUSTER_NAME_LABEL, clusterName)
      : addField(metadata, 'labels', { [CLUSTER_NAME_LABEL]: clusterName });
    report(resource.location, `This Secret lacks the label ${CLUSTER_NAME_LABEL}: ${clusterName}, so ${outcome}.`, {
      severity: purpose === 'kubeconfig' ? 'error' : 'warning',
      uncertain,
      related,
      fix: safeFix('Add the label', edits, "Label all of the cluster's Secrets"),
    });
  },
});
