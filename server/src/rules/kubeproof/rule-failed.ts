import { engineRule } from '../rule';

export const ruleFailed = engineRule({
  id: 'kubeproof/rule-failed',
  severity: 'info',
  summary: 'A rule failed on a document.',
  why: 'This is a fault in Kubeproof, not in your file. It costs only that rule on that document; please report it with the message.',
  example: { files: {} },
});
