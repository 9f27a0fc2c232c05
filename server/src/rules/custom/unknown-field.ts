import { resourceRule } from '../rule';
import { remedy, remedyForMissingLevel, unknownFieldIn } from '../schema/unknown-field';
import { reportCatalogFaults } from './catalog-verdict';
import { poolExample } from './examples';
import { reportObjections } from './verdict';

export const unknownCustomField = resourceRule({
  id: 'custom/unknown-field',
  severity: 'error',
  summary: 'A custom resource has a field that its CRD, JSON Schema or entry in the built-in catalog does not have.',
  why:
    '`kubectl apply` refuses the object. With laxer tools the server drops the field, and the setting silently has no effect. ' +
    'By the catalog, a near miss or a field at the wrong level is an error, and any other field a warning, as a newer release may have it.',
  prevents: ['strict decoding error: unknown field', 'field not declared in schema'],
  fixes: 'unsafe',
  acceptsFragments: true,
  example: poolExample(['spec:', '  «cieling»: 20']),
  check(context) {
    reportCatalogFaults(context, 'unknownFields');
    reportObjections(context, ({ strays, origin }) =>
      strays.map((stray) => {
        const { field } = stray;
        const [advice = '', fix] = remedy(stray) ?? remedyForMissingLevel(stray) ?? [];
        return {
          at: field.key,
          message: unknownFieldIn(stray, context.resource) + advice,
          related: [{ at: origin.at, message: `The ${origin.noun} is here.` }],
          fix,
          uncertain: field.isNull,
        };
      }),
    );
  },
});
