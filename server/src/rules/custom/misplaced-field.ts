import { isBuiltInGroup } from '../../kubernetes/api/built-in-groups';
import { ANY, MAPPING } from '../../schema/compact';
import { objectMeta } from '../../schema/pack';
import type { Schema } from '../../schema/schema';
import { sitesOf } from '../../schema/walk';
import { resourceRule } from '../rule';
import { strayFields } from '../schema/stray-fields';
import { remedy, unknownFieldIn } from '../schema/unknown-field';

/** A kind may have a top-level `name` of its own, but hardly these. */
const METADATA_FIELDS = new Set(['annotations', 'labels', 'finalizers', 'ownerReferences', 'namespace']);

export const misplacedField = resourceRule({
  id: 'custom/misplaced-field',
  severity: 'error',
  summary: 'An object of an unknown kind has `spec` under `metadata`, or a field of `metadata` misspelt or outside it.',
  why:
    'Every kind has the same `metadata`, so this needs no CRD. The API server refuses an unknown field in it even where the CRD allows any other, ' +
    'and labels or annotations outside it have no effect.',
  prevents: ['strict decoding error: unknown field "metadata.spec"'],
  fixes: 'unsafe',
  acceptsFragments: true,
  example: {
    files: {
      'pool.yaml': `
        apiVersion: build.example.com/v1
        kind: Pool
        metadata:
          name: linux
          «spec»:
            idle: 2`,
    },
  },
  check({ resource, schema, scope, report }) {
    if (schema || scope.isLive || !resource.group?.includes('.') || isBuiltInGroup(resource.group)) return;
    const anyObject: Schema = {
      type: 'object',
      fields: { apiVersion: ANY, kind: ANY, metadata: objectMeta(), spec: MAPPING },
    };
    for (const stray of strayFields({ sites: sitesOf(resource.root, anyObject) })) {
      const { field, site, home, meant } = stray;
      const isSpec = site.parent !== undefined && field.name === 'spec';
      // Other tools' files in this style have fields of their own in both places.
      const isMisplaced = site.parent ? isSpec || home || meant : home && METADATA_FIELDS.has(field.name);
      if (!isMisplaced) continue;
      const [advice = '', fix] = remedy(stray) ?? [];
      report(field.key, unknownFieldIn(stray, resource) + advice, { fix, uncertain: !isSpec || field.isNull });
    }
  },
});
