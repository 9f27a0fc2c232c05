import { projectReads } from '../../ansible/readers/usage';
import { quote } from '../../text/wording';
import { inventoryRule } from './inventory-rule';

export const dottedName = inventoryRule({
  id: 'ansible/dotted-name',
  severity: 'warning',
  summary: "A variable's name has a dot, as if that set one key of a mapping.",
  why: 'Ansible makes a variable of the whole name, which no template can spell, and the mapping keeps its default. Write the mapping with all its keys, as it replaces the default.',
  example: { files: { 'group_vars/all.yml': '«backup.enabled»: true\n' } },
  check({ db, inventory, variables, report }) {
    const reported = new Set<string>();
    for (const { name, key } of variables) {
      const [, head, rest] = /^([a-z_]\w*)\.([\w.]+)$/i.exec(name) ?? [];
      // `vars['a.b']` does read it.
      if (head === undefined || projectReads(db, inventory, name).length > 0) continue;
      const mapping = `${key.source.file} ${head}`;
      if (reported.has(mapping)) continue;
      reported.add(mapping);
      const message = `${quote(name)} does not set a key of ${quote(head)}, as a dot is only part of the name.`;
      report(key, `${message} Write ${quote(rest!)} within a mapping.`);
    }
  },
});
