import { problemRule } from './problems';

export const invalidEntry = problemRule('invalid', {
  id: 'kustomize/invalid-entry',
  severity: 'error',
  summary: 'An entry of a kustomization is not what its place calls for.',
  why: '`kustomize build` fails. Examples are a component under `resources`, a JSON patch without a target and a literal without `=`.',
  prevents: [
    'missing Resource metadata',
    'unable to parse SM or JSON patch',
    'invalid literal source',
    'expected kind',
  ],
  example: {
    files: {
      'kustomization.yaml': `
        configMapGenerator:
          - name: settings
            literals:
              - «LOG_LEVEL»`,
    },
  },
});
