import { ClusterScope } from '../../kubernetes/cluster/cluster-scope';
import { isServed, storedVersionsOf, versionNamesOf } from '../../kubernetes/cluster/crd-versions';
import { show } from '../../text/wording';
import { resourceRule } from '../rule';
import { migrationSteps } from './storage-migration';

export const unservedStoredVersion = resourceRule({
  id: 'cluster/unserved-stored-version',
  severity: 'info',
  summary: 'A live CRD lists a stored version that it no longer serves.',
  why: `That works, but the release that drops the version from the CRD will be refused. Before then, rewrite the objects so that they are stored
in the current version, and take the old one out of \`status.storedVersions\`.`,
  prevents: ['must appear in spec.versions', 'missing from spec.versions'],
  kinds: ['CustomResourceDefinition'],
  example: { files: {} },
  check({ resource, scope, report }) {
    if (!(scope instanceof ClusterScope)) return;
    const served = versionNamesOf(resource)
      .filter(isServed)
      .map(({ text }) => text);
    if (served.length === 0) return;
    for (const stored of storedVersionsOf(resource).filter(({ text }) => !served.includes(text))) {
      const fault = `Objects may still be stored as ${show(stored)}, which is no longer served.`;
      const steps = migrationSteps(scope.cluster, resource, served);
      report(stored, `${fault} An upgrade that drops that version will be refused. ${steps}`);
    }
  },
});
