import { engineRule } from '../rule';

export const unreadable = engineRule({
  id: 'kubeproof/unreadable',
  severity: 'error',
  summary: 'A file could not be read, and was not checked.',
  why: 'The message names the cause: missing permission, an encoding other than UTF-8 and UTF-16, or a size past the limit.',
  example: { files: {} },
});
