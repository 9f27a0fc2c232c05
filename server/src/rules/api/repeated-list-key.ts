import { isInStatus, nameOf, type Site } from '../../schema/walk';
import { remove } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { resourceRule, unsafeFix } from '../rule';
import { podExample } from '../shared/examples';
import { faultsOf } from './validate';
import { keyOfFields, quoted } from './constraints';

export const repeatedListKey = resourceRule({
  id: 'api/repeated-list-key',
  severity: 'warning',
  summary: 'A list repeats an entry in a way that only server-side apply refuses.',
  why:
    'Plain `kubectl apply` creates the object, and the last of two variables wins. `kubectl apply --server-side` and the tools ' +
    'built on it refuse the object, and a later client-side patch may remove both entries.',
  prevents: ['duplicate entries for key'],
  fixes: 'unsafe',
  example: podExample(`
    spec:
      containers:
        - name: web
          image: web:1.2
          env:
            - name: MODE
              value: fast
            - name: «MODE»
              value: safe`),
  check(context) {
    for (const site of context.sites) {
      const { listType, listKeys } = site.schema;
      if ((listType !== 'map' && listType !== 'set') || site.node.items.length < 2) continue;
      const focusOf = (item: Node) => item.get(listKeys?.[0] ?? '') ?? item;
      const repeats = repeatsIn(site);
      if (repeats.length === 0 || isInStatus(site)) continue;
      const isInList = ({ parent }: Site) => parent?.node === site.node || parent?.parent?.node === site.node;
      // What plain apply refuses too is an error of api/duplicate.
      if (context.once(faultsOf).some((fault) => fault.kind === 'duplicate' && isInList(fault.site))) continue;
      for (const [first, again] of repeats) {
        const what = listKeys ? `the same ${quoted(listKeys, 'and')}` : 'the same value';
        context.report(
          focusOf(again),
          `Two items of ${nameOf(site)} have ${what}, which server-side apply refuses (duplicate entries for key).`,
          {
            related: [{ at: focusOf(first), message: 'The earlier item is here.' }],
            fix: unsafeFix('Remove the earlier item', remove(first)),
          },
        );
      }
    }
  },
});

function repeatsIn({ node, schema: { listKeys, items } }: Site): [first: Node, again: Node][] {
  const seen = new Map<unknown, Node>();
  const repeats: [Node, Node][] = [];
  for (const item of node.items) {
    const key = listKeys ? keyOfFields(item, listKeys, (name) => items?.fields?.[name]?.default) : item.value;
    if (key === undefined) continue;
    const first = seen.get(key);
    if (first) repeats.push([first, item]);
    seen.set(key, item);
  }
  return repeats;
}
