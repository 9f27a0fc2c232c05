import { fileRule } from '../rule';
import { reportProblems } from './problems';

export const cycle = fileRule({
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
  fileKinds: ['data'],
  check: (context) => reportProblems(context, 'cycle'),
});
