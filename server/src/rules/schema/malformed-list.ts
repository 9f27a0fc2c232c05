import { renameKey } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { documentRule, type ReportFn, unsafeFix } from '../rule';

export const malformedList = documentRule({
  id: 'schema/malformed-list',
  severity: 'error',
  summary: 'A `List` has no list of objects under `items`.',
  why: 'kubectl refuses the whole file before it sends any of its objects.',
  prevents: ['invalid object to validate', 'apiVersion not set, kind not set'],
  fixes: 'unsafe',
  roles: ['manifest'],
  example: {
    files: {
      'all.yaml': `
        apiVersion: v1
        kind: List
        «item»:
          - apiVersion: v1
            kind: ConfigMap
            metadata:
              name: settings`,
    },
  },
  check({ document: { root }, report }) {
    if (root?.get('kind')?.string === 'List' && root.get('apiVersion')?.string === 'v1') checkList(root, report);
  },
});

function checkList(list: Node, report: ReportFn): void {
  const items = list.field('items');
  if (!items) return reportMissingItems(list, report);
  if (items.isNull || items.isUnknown) return;
  if (items.kind !== 'list')
    return report(items, `"items" must be a list, not ${show(items)} (invalid object to validate).`);
  for (const item of items.items) {
    if (item.isUnknown || item.hasUnknownKey) continue;
    if (item.kind !== 'map') {
      report(item, `An item of a List must be an object, not ${show(item)} (invalid object to validate).`);
    } else if (!item.get('apiVersion') && !item.get('kind')) {
      report(item, 'This item needs an "apiVersion" and a "kind" (apiVersion not set, kind not set).');
    }
  }
}

function reportMissingItems(list: Node, report: ReportFn): void {
  if (list.hasUnknownKey) return;
  // An OpenShift Template has `objects` in the same place.
  const misnamed = list.fields.find(({ name }) => name === 'objects' || closest(name, ['items']));
  report(misnamed?.key ?? list.get('kind')!, 'This List has no "items" (invalid object to validate).', {
    fix: misnamed && unsafeFix('Change to "items"', renameKey(misnamed, 'items')),
  });
}
