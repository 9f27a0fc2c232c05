import { problemRule } from './problems';

export const patchFails = problemRule('patch', {
  id: 'kustomize/patch-fails',
  severity: 'error',
  summary: 'A patch does not apply to the object that it targets.',
  why: '`kustomize build` fails, or for a list item without its merge key, drops items. A JSON 6902 operation needs every field above the one that it adds.',
  prevents: ['doc is missing path', 'Unable to remove nonexistent key', 'invalid index referenced', 'wrong node kind'],
  example: {
    files: {
      'kustomization.yaml': `
        resources:
          - service.yaml
        patches:
          - target:
              kind: Service
            patch: |
              - op: replace
                path: «/spec/ports/1/port»
                value: 8080`,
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
