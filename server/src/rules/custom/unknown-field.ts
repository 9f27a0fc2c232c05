import { resourceRule } from '../rule';
import { remedy, remedyForMissingLevel, unknownFieldIn } from '../schema/unknown-field';
import { poolFiles, SIZES } from './examples';
import { reportObjections } from './verdict';

export const unknownCustomField = resourceRule({
  id: 'custom/unknown-field',
  severity: 'error',
  summary: 'A custom resource has a field that its CRD does not have.',
  why: '`kubectl apply` refuses the object. With laxer tools the server drops the field, and the setting silently has no effect.',
  prevents: ['strict decoding error: unknown field', 'field not declared in schema'],
  fixes: 'unsafe',
  example: {
    get files() {
      return poolFiles(SIZES, ['spec:', '  «cieling»: 20']);
    },
  },
  check: (context) =>
    reportObjections(context, ({ strays, definition }) =>
      strays.map((stray) => {
        const { field } = stray;
        const [advice = '', fix] = remedy(stray) ?? remedyForMissingLevel(stray) ?? [];
        return {
          at: field.key,
          message: unknownFieldIn(stray, context.resource) + advice,
          related: [{ at: definition.crd.location, message: 'The CRD is here.' }],
          fix,
          uncertain: field.isNull,
        };
      }),
    ),
});
