import type { Breach } from '../../kubernetes/custom/breaches';
import { placeOf } from '../../kubernetes/custom/defaults';
import { choiceFix } from '../api/vocabulary';
import { resourceRule, type Fix } from '../rule';
import { fixFor } from '../schema/wrong-type';
import { poolFiles, SIZES } from './examples';
import { reportObjections } from './verdict';

export const invalidCustomValue = resourceRule({
  id: 'custom/invalid-value',
  severity: 'error',
  summary: 'A custom resource does not fit the schema of its CRD.',
  why:
    'The API server refuses the object. ' +
    'After filling in defaults it checks types, required fields, choices, bounds, patterns, formats and the keys of lists.',
  prevents: [
    'must be of type',
    'Required value',
    'Unsupported value',
    'should match',
    'Duplicate value',
    'must validate one and only one schema',
  ],
  fixes: 'safe',
  example: {
    get files() {
      return poolFiles(SIZES, ['spec:', '  idle: «-1»']);
    },
  },
  check: (context) =>
    reportObjections(context, ({ breaches }) =>
      breaches.map((breach) => ({
        at: placeOf(breach.site.node),
        message: breach.message,
        related: [{ at: breach.keyword.key, message: 'The CRD demands it here.' }],
        fix: mend(breach),
        uncertain: breach.isOverlooked,
      })),
    ),
});

function mend({ site: { node, schema }, keyword }: Breach): Fix | undefined {
  if (keyword.name === 'type') return node.isNull ? undefined : fixFor(node, schema);
  return keyword.name === 'enum' && node.string
    ? choiceFix(
        node,
        schema.enum!.filter((choice) => typeof choice === 'string'),
      )
    : undefined;
}
