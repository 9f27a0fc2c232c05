import { engineRule } from '../rule';

export const invalidConfig = engineRule({
  id: 'kubeproof/invalid-config',
  severity: 'error',
  summary: '`.kubeproof.yaml` holds a mistake.',
  why: 'The setting has no effect, so files are judged otherwise than you meant. The other settings still apply.',
  example: {
    files: {
      '.kubeproof.yaml': `
        version: 1
        rules:
          «schema/unknown-feld»: warning`,
    },
  },
});
