import { resourceRule } from '../rule';
import { podExample } from '../shared/examples';
import { reportFaults } from './validate';

export const resources = resourceRule({
  id: 'api/resources',
  severity: 'error',
  summary: 'An amount of a resource is negative, fractional where it must be whole, or above its limit.',
  why: 'The API server refuses the object. Devices and huge pages cannot be overcommitted, so their request must equal their limit.',
  prevents: [
    'must be less than or equal to memory limit',
    'must be an integer',
    'Limit must be set for non overcommitable resources',
  ],
  example: podExample(`
    spec:
      containers:
        - name: web
          image: web:1.2
          resources:
            requests:
              memory: «1Gi»
            limits:
              memory: 512Mi`),
  check: (context) => reportFaults(context, 'resources'),
});
