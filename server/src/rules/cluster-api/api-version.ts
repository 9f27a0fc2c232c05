import { versionOf } from '../../kubernetes/api/built-in-groups';
import type { Resource } from '../../kubernetes/resource';
import { combine, replaceValue, type Edits } from '../../text/edit/edits';
import { unsafeFix } from '../rule';
import { isServedInView } from '../shared/served-in-view';
import { clusterApiRule, CORE_KINDS, objectReferencesOf } from './objects';

const UNSERVED_FROM = new Map([
  ['v1alpha2', '0.4'],
  ['v1alpha3', '1.5'],
  ['v1alpha4', '1.6'],
]);

export const apiVersion = clusterApiRule({
  id: 'cluster-api/api-version',
  severity: 'warning',
  summary: 'A Cluster API object has an API version that is no longer served.',
  why:
    'v1alpha3 is not served from Cluster API 1.5 on, and v1alpha4 from 1.6. ' +
    'Providers number their own kinds, so those are not judged.',
  prevents: ['no matches for kind "Cluster" in version "cluster.x-k8s.io/v1alpha4"'],
  fixes: 'unsafe',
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
    const { resource, report } = context;
    const version = versionOf(resource.apiVersion);
    const end = UNSERVED_FROM.get(version);
    if (!end || isServedInView(context)) return;
    const fault = `${resource.apiVersion} is not served from Cluster API ${end} on (no matches for kind)`;
    const edits = version === 'v1alpha4' ? toV1beta1(resource) : undefined;
    report(resource.root.get('apiVersion')!, `${fault}; use v1beta1 or, from 1.11 on, v1beta2.`, {
      fix: unsafeFix('Change to v1beta1', edits, 'Change all to v1beta1'),
    });
  },
});

/** v1beta1 kept the fields of v1alpha4. A reference to a provider's kind stays, as that has versions of its own. */
function toV1beta1(resource: Resource): Edits {
  const toCoreKinds = objectReferencesOf(resource).filter((reference) =>
    CORE_KINDS.includes(reference.get('kind')?.text ?? ''),
  );
  const versions = [resource.root, ...toCoreKinds].flatMap((holder) => holder.get('apiVersion') ?? []);
  return combine(...versions.map((version) => replaceValue(version, version.text.replace(/\/v1alpha4$/, '/v1beta1'))));
}
