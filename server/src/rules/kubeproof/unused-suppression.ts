import { engineRule } from '../rule';

export const unusedSuppression = engineRule({
  id: 'kubeproof/unused-suppression',
  severity: 'info',
  summary: 'A suppression comment suppresses nothing.',
  why: 'Its finding is gone, or it names no rule that exists. Left in place, it would hide the next real fault there.',
  fixes: 'unsafe',
  example: {
    files: {
      'settings.yaml': `
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: settings
        data:
          # kubeproof-disable-next-line «schema/wrong-type»
          send-digests: "yes"`,
    },
  },
});
