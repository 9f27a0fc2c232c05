import { reportFaults } from '../api/validate';
import { resourceRule } from '../rule';
import { serviceExample } from '../shared/examples';

export const enumValue = resourceRule({
  id: 'schema/enum-value',
  severity: 'error',
  summary: 'A field has a value that is not among its choices.',
  why:
    'The API server refuses the object. Letter case matters, and the choices can be fewer than the schema lists: the pods of a Job cannot ' +
    'restart `Always`.',
  prevents: ['Unsupported value', 'supported values'],
  fixes: 'safe',
  acceptsFragments: true,
  example: serviceExample(`
    spec:
      ports:
        - port: 80
          protocol: «tcp»`),
  check: (context) => reportFaults(context, 'choice'),
});
