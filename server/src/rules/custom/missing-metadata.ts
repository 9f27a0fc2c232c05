import { schemaSourceOf } from '../../deploy/schemas/sources';
import { Resource } from '../../kubernetes/resource';
import { renameKey } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import { documentRule, unsafeFix } from '../rule';
import { poolFiles, SIZES } from './examples';

export const missingMetadata = documentRule({
  id: 'custom/missing-metadata',
  severity: 'error',
  summary: 'A custom resource has no `metadata`, and so no name.',
  why: "The API server refuses the object. Without a CRD in view, such a document is taken for another tool's file.",
  prevents: ['name or generateName is required', 'resource name may not be empty'],
  fixes: 'unsafe',
  roles: ['other'],
  example: {
    get files() {
      const files = poolFiles(SIZES, ['spec: {}']);
      return { ...files, 'pool.yaml': files['pool.yaml']!.replace('metadata', '«metdata»') };
    },
  },
  check({ db, document: { root }, report }) {
    // A controller's own configuration file may have a CRD too, but has no spec.
    if (!root?.get('spec') || root.field('metadata') || root.hasUnknownKey) return;
    const resource = new Resource(root);
    const source = schemaSourceOf(db, resource);
    const slip = root.fields.find(({ name }) => closest(name, ['metadata']));
    // Without its CRD at hand, an object with no trace of metadata is likelier an excerpt from a manual.
    if (!source?.schema || (source.is !== 'crds' && !slip)) return;
    const message = `Required value: this ${resource.kind} has no "metadata" (name or generateName is required).`;
    report(slip?.key ?? root.get('kind')!, message, {
      fix: slip && unsafeFix('Change to "metadata"', renameKey(slip, 'metadata')),
      uncertain: source.is === 'crds' && source.match.isDistant,
    });
  },
});
