import { reportFaults } from '../api/verdict';
import { resourceRule } from '../rule';

export const requiredField = resourceRule({
  id: 'schema/required-field',
  severity: 'error',
  summary: 'An object lacks a field that it must have.',
  why:
    "The API server refuses the object. The rule follows the server's code, which needs many fields that the published schema calls " +
    'optional, and does without a few that it calls required. An empty string or list counts as no value.',
  prevents: ['Required value'],
  fixes: 'unsafe',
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
  check: (context) => reportFaults(context, 'missing'),
});
