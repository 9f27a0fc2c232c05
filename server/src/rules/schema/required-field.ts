import { fieldSchema } from '../../schema/schema';
import { isInStatus, nameOf } from '../../schema/walk';
import { listed } from '../../text/wording';
import { resourceRule } from '../rule';
import { strayFields } from './stray-fields';

export const requiredField = resourceRule({
  id: 'schema/required-field',
  severity: 'error',
  summary: 'An object lacks a field that it must have.',
  why: 'The API server refuses the object.',
  prevents: ['Required value'],
  needsIndex: true,
  example: {
    files: {
      'service.yaml': `
        apiVersion: v1
        kind: Service
        metadata:
          name: web
        spec:
          ports:
            - «targetPort»: 8080`,
    },
  },
  check(context) {
    for (const site of context.sites) {
      const { node, schema } = site;
      if (!schema.required || node.kind !== 'map') continue;
      let missing = schema.required.filter((name) => !node.get(name) && fieldSchema(schema, name)?.default === undefined);
      if (missing.length === 0 || isInStatus(site) || node.fields.some((field) => field.hasUnknownName)) continue;
      // A misspelt or misplaced field has its own finding.
      const strays = context.once(strayFields);
      missing = missing.filter((name) => !strays.some(({ field, meant, home, site: holder }) => (home ? home.node === node && field.name === name : holder === site && meant === name)));
      if (missing.length > 0) context.report(node, `Required value: ${nameOf(site)} lacks ${listed(missing.map((name) => `"${name}"`))}.`);
    }
  },
});
