import { resourceRule } from '../rule';
import { serviceExample } from '../shared/examples';
import { reportFaults } from './validate';

export const invalidValue = resourceRule({
  id: 'api/invalid-value',
  severity: 'error',
  summary: 'A number, path, address or URL is outside what its field takes.',
  why: 'The API server refuses the object. These limits are written in its code, so schema validators pass them.',
  prevents: ['must be between 1 and 65535, inclusive', 'must be an absolute path', 'must be a valid IP address'],
  fixes: 'unsafe',
  acceptsFragments: true,
  example: serviceExample(`
    spec:
      ports:
        - port: «80800»`),
  check: (context) => reportFaults(context, 'value'),
});
