import { problemRule } from './problems';

export const duplicate = problemRule('duplicate', {
  id: 'kustomize/duplicate',
  severity: 'error',
  summary: 'A build has one object, or one generated key, twice.',
  why: '`kustomize build` fails. To change an object of a base, list the file under `patches`, or give the generator a `behavior`.',
  prevents: [
    'may not add resource with an already registered id',
    'behavior must be merge or replace',
    'illegally repeats the key',
  ],
  example: {
    files: {
      'kustomization.yaml': `
        resources:
          - service.yaml
          - «./service.yaml»`,
      'service.yaml': `
        apiVersion: v1
        kind: Service
        metadata:
          name: web
        spec:
          ports:
            - port: 80`,
    },
  },
});
