import { isServedInView } from '../served-in-view';
import { clusterApiRule, CORE_KINDS, versionOf } from './objects';

const UNSERVED_FROM = new Map([['v1alpha2', '0.4'], ['v1alpha3', '1.5'], ['v1alpha4', '1.6']]);

export const apiVersion = clusterApiRule({
  id: 'cluster-api/api-version',
  severity: 'warning',
  summary: 'A Cluster API object has an API version that is no longer served, or is deprecated.',
  why: 'v1alpha3 is not served from Cluster API 1.5 on, and v1alpha4 from 1.6. v1beta2 came in 1.11, and v1beta1 is planned to go in 1.16. '
    + 'Providers number their own kinds, so those are not judged.',
  prevents: ['no matches for kind "Cluster" in version "cluster.x-k8s.io/v1alpha4"'],
  needsIndex: true,
  kinds: CORE_KINDS,
  example: {
    files: {
      'cluster.yaml': `
        apiVersion: «cluster.x-k8s.io/v1alpha4»
        kind: Cluster
        metadata:
          name: shop`,
    },
  },
  check(context) {
    const { resource, scope, report } = context;
    const node = resource.root.get('apiVersion')!;
    const end = UNSERVED_FROM.get(versionOf(resource));
    if (end && !isServedInView(context)) {
      report(node, `${resource.apiVersion} is not served from Cluster API ${end} on (no matches for kind); use v1beta1 or, from 1.11 on, v1beta2.`);
    } else if (versionOf(resource) === 'v1beta1' && resource.kind === 'Cluster' && !scope.isLive) {
      report(node, 'v1beta1 is deprecated since Cluster API 1.11, which brought v1beta2, and is planned to be unserved in 1.16.', { severity: 'hint' });
    }
  },
});
