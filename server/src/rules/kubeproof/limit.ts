import { documentRule } from '../rule';

export const limit = documentRule({
  id: 'kubeproof/limit',
  severity: 'error',
  summary: 'A document is past one of the limits on size, nesting or aliases, and was not checked.',
  why: 'The limits keep a hostile or runaway file from stalling the editor. They lie well above real use. The other documents are still checked.',
  example: {
    files: { 'deep.yaml': `«apiVersion: v1»\nkind: ConfigMap\nmetadata: ${'['.repeat(202)}${']'.repeat(202)}\n` },
  },
  acceptsUnsound: true,
  check({ document, report }) {
    for (const { at, message, isLimit } of document.problems)
      if (isLimit) report(at, `This document was not checked: ${message}.`);
  },
});
