import { engineRule } from '../rule';
import { configMapExample } from '../shared/examples';

export const unusedSuppression = engineRule({
  id: 'kubeproof/unused-suppression',
  severity: 'info',
  summary: 'A suppression comment suppresses nothing.',
  why: 'Its finding is gone, or it names no rule that exists. Left in place, it would hide the next real fault there.',
  fixes: 'unsafe',
  example: configMapExample(`
    data:
      # kubeproof-disable-next-line «schema/wrong-type»
      send-digests: "yes"`),
});
