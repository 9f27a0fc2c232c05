import type { Violation } from '../../kubernetes/custom/violations';
import { placeOf } from '../../kubernetes/custom/defaults';
import { choiceFix } from '../api/constraints';
import { resourceRule, type Fix } from '../rule';
import { fixFor } from '../schema/wrong-type';
import { reportCatalogFaults } from './catalog-verdict';
import { aboutMissingField } from './defaulting';
import { poolExample } from './examples';
import { reportObjections } from './verdict';

export const invalidCustomValue = resourceRule({
  id: 'custom/invalid-value',
  severity: 'error',
  summary: 'A custom resource does not fit its CRD, JSON Schema or entry in the built-in catalog.',
  why:
    'The API server refuses the object. ' +
    'After filling in defaults it checks types, required fields, choices, bounds, patterns, formats and the keys of lists. ' +
    'By the catalog, a type that is wrong in every release and a near miss of a choice are errors, and the rest warnings.',
  prevents: [
    'must be of type',
    'Required value',
    'Unsupported value',
    'should match',
    'Duplicate value',
    'must validate one and only one schema',
  ],
  fixes: 'safe',
  acceptsFragments: true,
  example: poolExample(['spec:', '  idle: «-1»']),
  check(context) {
    reportCatalogFaults(context, 'invalidValues');
    reportObjections(context, ({ violations, origin }) =>
      violations.map((violation) => ({
        at: placeOf(violation.site.node),
        ...(violation.missing === undefined
          ? { message: violation.message }
          : aboutMissingField(context, violation.message)),
        related: [{ at: violation.keyword.key, message: `The ${origin.noun} demands it here.` }],
        fix: mend(violation),
        uncertain: violation.isOverlooked,
      })),
    );
  },
});

function mend({ site: { node, schema }, keyword }: Violation): Fix | undefined {
  if (keyword.name === 'type') return node.isNull ? undefined : fixFor(node, schema);
  if (keyword.name !== 'enum' || !node.string) return undefined;
  const words = schema.enum!.filter((choice) => typeof choice === 'string');
  return choiceFix(node, words);
}
