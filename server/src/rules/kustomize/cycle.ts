import { problemRule } from './problems';

export const cycle = problemRule('cycle', {
  id: 'kustomize/cycle',
  severity: 'error',
  summary: 'A kustomization builds on itself.',
  why: '`kustomize build` fails. Move what both folders need into a third.',
  prevents: ['cycle detected'],
  example: {
    files: {
      'a/kustomization.yaml': `
        resources:
          - «../b»`,
      'b/kustomization.yaml': `
        resources:
          - «../a»`,
    },
  },
});
