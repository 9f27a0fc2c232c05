import { reportFaults } from '../api/validate';
import { resourceRule } from '../rule';
import { serviceExample } from '../shared/examples';

export const requiredField = resourceRule({
  id: 'schema/required-field',
  severity: 'error',
  summary: 'An object lacks a field that it must have.',
  why:
    "The API server refuses the object. The rule follows the server's code, which needs many fields that the published schema calls " +
    'optional, and does without a few that it calls required. An empty string or list counts as no value.',
  prevents: ['Required value'],
  fixes: 'unsafe',
  example: serviceExample(`
    spec:
      ports:
        - «targetPort»: 8080`),
  check: (context) => reportFaults(context, 'missing'),
});
