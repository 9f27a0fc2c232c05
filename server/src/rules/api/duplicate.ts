import { resourceRule } from '../rule';
import { serviceExample } from '../shared/examples';
import { reportFaults } from './validate';

export const duplicate = resourceRule({
  id: 'api/duplicate',
  severity: 'error',
  summary: 'Two entries share a name, port or path that must be unique.',
  why: 'The API server refuses the object. The usual cause is an entry that was copied and not changed.',
  prevents: ['Duplicate value', 'must be unique'],
  fixes: 'unsafe',
  example: serviceExample(`
    spec:
      ports:
        - name: http
          port: 80
        - name: «http»
          port: 8080`),
  check: (context) => reportFaults(context, 'duplicate'),
});
