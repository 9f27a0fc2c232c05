import { resourceRule } from '../rule';
import { serviceExample } from '../shared/examples';
import { reportFaults } from './validate';

export const conflict = resourceRule({
  id: 'api/conflict',
  severity: 'error',
  summary: 'A field is ruled out by another, or by the default of another.',
  why:
    'The API server fills in its defaults and then refuses the object: a node port needs a Service type that has one, a probe has one ' +
    'handler, a minimum lies below its maximum.',
  prevents: ['Forbidden: may not be used when', 'may not specify more than 1', 'are mutually exclusive'],
  fixes: 'unsafe',
  example: serviceExample(`
    spec:
      ports:
        - port: 80
          «nodePort»: 30080`),
  check: (context) => reportFaults(context, 'conflict'),
});
