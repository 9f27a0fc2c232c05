import { problemRule } from './problems';

export const noMatch = problemRule('no match', {
  id: 'kustomize/no-match',
  severity: 'error',
  summary: 'A patch, replacement, generator, `replicas` or `images` entry matches nothing.',
  why: 'Most of these make `kustomize build` fail. A patch with a `target` and an `images` entry are skipped in silence, so they draw a warning at most.',
  prevents: [
    'no matches for Id',
    'failed to find unique target for patch',
    'cannot merge or replace',
    'nothing selected by',
    'unable to find field',
  ],
  fixes: 'unsafe',
  example: {
    files: {
      'kustomization.yaml': `
        resources:
          - service.yaml
        patches:
          - patch: |
              apiVersion: v1
              kind: Service
              metadata:
                name: «wep»
              spec:
                type: NodePort`,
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
