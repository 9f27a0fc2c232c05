import { fileUsageOf } from '../../deploy/file-usage';
import { sameData } from '../../project/query';
import { quote } from '../../text/wording';
import { documentRule } from '../rule';

export const mergeOverrides = documentRule({
  id: 'yaml/merge-overrides',
  severity: 'warning',
  summary: 'A key stands above a merge key `<<` that brings the same key.',
  why: 'In YAML the written key wins wherever it stands, and so it does in Kustomize. kubectl lets the later of the two win. Put `<<` first.',
  roles: ['manifest'],
  example: {
    files: {
      'pod.yaml': `
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          containers:
            - &main
              name: web
              image: web:1
            - «image»: proxy:1
              <<: *main
              name: proxy`,
    },
  },
  check({ db, file, document: { keysAboveMerges }, report }) {
    if (!keysAboveMerges?.length || fileUsageOf(db, file) !== 'loose') return;
    for (const { earlier, later } of keysAboveMerges) {
      if (sameData(earlier, later)) continue;
      report(
        earlier.key,
        `kubectl drops this ${quote(earlier.name)} for the one that "<<" brings. Put "<<" above it.`,
        {
          related: [{ at: later.key, message: 'The value that kubectl takes.' }],
        },
      );
    }
  },
});
