import { versionOf } from '../../kubernetes/api/built-in-groups';
import { clusterApiRule } from './objects';

export const deprecatedVersion = clusterApiRule({
  id: 'cluster-api/deprecated-version',
  severity: 'hint',
  summary: 'A Cluster is written in v1beta1, which is deprecated.',
  why: 'v1beta2 came in Cluster API 1.11, and v1beta1 is planned to go in 1.16. Only the Cluster is marked, and stands for all of its objects.',
  kinds: ['Cluster'],
  example: {
    files: {
      'cluster.yaml': `
        apiVersion: «cluster.x-k8s.io/v1beta1»
        kind: Cluster
        metadata:
          name: shop`,
    },
  },
  check({ resource, scope, report }) {
    if (versionOf(resource.apiVersion) !== 'v1beta1' || scope.isLive) return;
    const fact = 'v1beta1 is deprecated since Cluster API 1.11, and is planned to be unserved in 1.16';
    report(resource.root.get('apiVersion')!, `${fact}; v1beta2 replaces it.`);
  },
});
