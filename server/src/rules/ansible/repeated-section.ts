import type { GroupEntry } from '../../ansible/inventory/declarations';
import { sameData } from '../../project/query';
import { quote } from '../../text/wording';
import { inventoryRule } from './inventory-rule';

export const repeatedSection = inventoryRule({
  id: 'ansible/repeated-section',
  severity: 'warning',
  summary: 'An INI inventory has two `:vars` sections for one group, and the second replaces a value of the first.',
  why: 'Usually a copied section kept its header. One group then gets the values of another, and that one gets none.',
  example: {
    files: {
      'inventory.ini': `
        [primary]
        db1

        [primary:vars]
        role=primary

        [replica]
        db2

        [primary:vars]
        «role»=replica`,
    },
  },
  check({ inventory, report }) {
    for (const { groups } of inventory.sources.filter(({ format }) => format === 'ini')) {
      const firsts = new Map<string, GroupEntry>();
      for (const [index, section] of groups.entries()) {
        const first = firsts.get(section.name);
        if (!first && !section.defines) firsts.set(section.name, section);
        const lost = (name: string) => first?.variables.findLast((each) => each.name === name);
        const field = section.variables.find((each) => lost(each.name) && !sameData(lost(each.name), each));
        if (!field) continue;
        const above = groups[index - 1]!;
        const advice = above.defines && above.name !== section.name ? ` Did you mean [${above.name}:vars]?` : '';
        const message = `This second [${section.name}:vars] replaces the value of ${quote(field.name)} in the first.${advice}`;
        report(field.key, message, { related: [{ at: lost(field.name)!.key, message: 'The value that is lost.' }] });
      }
    }
  },
});
