import { liveScopeOf } from '../../kubernetes/cluster/cluster-scope';
import { storedVersionsOf, versionNamesOf } from '../../kubernetes/cluster/crd-versions';
import type { Node } from '../../text/tree';
import { listed, show } from '../../text/wording';
import { resourceRule } from '../rule';
import { migrationSteps } from './storage-migration';
import { storedObjectOf } from './stored-object';

const STEPS =
  'First make another version the storage version; then rewrite the objects, clear status.storedVersions, and drop the old one.';

export const droppedStoredVersion = resourceRule({
  id: 'cluster/dropped-stored-version',
  severity: 'error',
  summary: 'A CRD leaves out a version in which the cluster has stored its objects.',
  why: `The API server refuses the update, often halfway through an upgrade or a downgrade. Keep the version in the list, if need be with
\`served: false\`; or migrate the objects and take it out of the live \`status.storedVersions\` first.`,
  prevents: ['must appear in spec.versions', 'missing from spec.versions'],
  kinds: ['CustomResourceDefinition'],
  example: { files: {} },
  check(context) {
    const { resource, scope, report } = context;
    const { existing, isAssumed } = storedObjectOf(context) ?? {};
    const live = liveScopeOf(scope);
    const versions = resource.root.at('spec', 'versions');
    if (!existing) return;
    const names = versionNamesOf(resource);
    if (names.length === 0 || [...names, ...(versions?.items ?? [])].some(({ isUnknown }) => isUnknown)) return;
    const isStorage = (name: Node) => Number(name.parent?.get('storage')?.boolean === true);
    const kept = names.toSorted((a, b) => isStorage(b) - isStorage(a)).map(({ text }) => text);
    for (const stored of storedVersionsOf(existing).filter(({ text }) => !names.some((name) => name.text === text))) {
      const message = `The cluster has stored objects as ${show(stored)}, but this CRD lists only ${listed(names.map(show))}. The update is refused ("status.storedVersions: … missing from spec.versions").`;
      const steps = live ? migrationSteps(live.cluster, existing, kept) : STEPS;
      report(versions ?? names[0]!, `${message} Keep the version, with served: false, until it is migrated. ${steps}`, {
        uncertain: isAssumed,
        related: live ? [{ at: stored, message: 'The stored version' }] : [],
      });
    }
  },
});
