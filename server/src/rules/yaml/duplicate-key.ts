import { remove } from '../../text/edit/edits';
import { quote } from '../../text/wording';
import type { YamlDocument } from '../../text/yaml/document';
import { documentRule, safeFix, unsafeFix, type RuleContext } from '../rule';

export const duplicateKey = documentRule({
  id: 'yaml/duplicate-key',
  severity: 'warning',
  summary: 'A mapping has the same key twice.',
  why: '`kubectl apply` keeps the last value and drops the first without a word. Kustomize and server-side apply refuse the file.',
  prevents: ['mapping key "…" already defined', 'key "…" already set in map'],
  fixes: 'safe',
  example: {
    files: {
      'settings.yaml': `
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: settings
        data:
          level: info
          «level»: debug`,
    },
  },
  check: ({ document, report }) => reportRepeatedKeys(document, report),
});

export function reportRepeatedKeys({ repeatedKeys }: YamlDocument, report: RuleContext['report']): void {
  for (const { earlier, later } of repeatedKeys) {
    const holdsAnchor = /(^|\s)&\S/.test(earlier.source.text.slice(earlier.keyStart, earlier.end));
    const isSameValue = JSON.stringify(earlier) === JSON.stringify(later);
    report(later.key, `${quote(later.name)} is set twice in this mapping, so its first value is lost.`, {
      related: [{ at: earlier.key, message: 'The first value.' }],
      fix: holdsAnchor
        ? undefined
        : (isSameValue ? safeFix : unsafeFix)(`Remove the first ${quote(later.name)}`, remove(earlier)),
    });
  }
}
