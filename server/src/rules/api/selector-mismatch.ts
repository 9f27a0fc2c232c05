import { resourceRule } from '../rule';
import { reportFaults } from './validate';

export const selectorMismatch = resourceRule({
  id: 'api/selector-mismatch',
  severity: 'error',
  summary: "A workload's selector does not select its own pods.",
  why:
    'The API server refuses the object. A selector cannot be changed once its workload exists, so the fix changes the labels of the ' +
    'template.',
  prevents: [
    '`selector` does not match template `labels`',
    '`selector` not auto-generated',
    'empty selector is invalid',
  ],
  fixes: 'unsafe',
  kinds: ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'ReplicationController', 'Job'],
  example: {
    files: {
      'deployment.yaml': `
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
        spec:
          selector:
            matchLabels:
              app: «web»
          template:
            metadata:
              labels:
                app: website
            spec:
              containers:
                - name: web
                  image: web:1.2`,
    },
  },
  check: (context) => reportFaults(context, 'selector'),
});
