import { innerLinksOf, KINDS_WITH_INNER_ROWS } from '../../kubernetes/references/inner-links';
import { quote, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { changeTo, resourceRule } from '../rule';
import { adviceOn, onlyChoice } from './links';

export const missingEntry = resourceRule({
  id: 'reference/missing-entry',
  severity: 'warning',
  summary: 'A custom resource names an entry of one of its own lists, and that list has none of the name.',
  why: `No schema checks this, so the fault shows only when the operator reads the object. It covers the external clusters of
CloudNativePG, the receivers of an AlertmanagerConfig, the templates of an Argo workflow and the tasks of a Tekton Pipeline.`,
  prevents: ['External cluster not found'],
  fixes: 'unsafe',
  kinds: KINDS_WITH_INNER_ROWS,
  example: {
    files: {
      'database.yaml': `
        apiVersion: postgresql.cnpg.io/v1
        kind: Cluster
        metadata:
          name: orders
        spec:
          instances: 1
          storage: {size: 1Gi}
          bootstrap:
            pg_basebackup:
              source: «previous»
          externalClusters:
            - name: orders-v15`,
    },
  },
  check(context) {
    for (const { node, choices: entries, effect } of innerLinksOf(context.resource)) {
      if (!effect || !node.string || entries.some(({ text, isUnknown }) => isUnknown || text === node.text)) continue;
      const names = entries.map(({ text }) => text);
      const list = entries[0]?.parent?.parent;
      // With no entry at all, the list may be behind a placeholder.
      if (!list && context.resource.root.holdsUnknown) continue;
      const meant = closest(node.text, names) ?? onlyChoice(names);
      const fault = `No entry${list?.name ? ` of ${quote(list.name)}` : ''} is named ${show(node)}`;
      context.report(node, `${fault}, so ${effect}.${adviceOn(context, meant, 'There are', names)}`, {
        related: list && [{ at: list, message: 'The entries' }],
        fix: changeTo(node, meant),
      });
    }
  },
});
