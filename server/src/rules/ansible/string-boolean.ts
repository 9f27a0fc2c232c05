import { isIni, setValue } from '../../ansible/variables/edits';
import { allKnownNames } from '../../ansible/kubespray/catalog/catalog';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { ownersUses } from '../../ansible/readers/usage';
import { writtenVariables } from '../../ansible/variables/precedence';
import { quote } from '../../text/wording';
import { unsafeFix } from '../rule';
import { inventoryRule } from './inventory-rule';

export const stringBoolean = inventoryRule({
  id: 'ansible/string-boolean',
  severity: 'warning',
  summary: 'In an INI inventory, `false` is a string, and so counts as true.',
  why: [
    'Values are Python literals, so only `False` is the boolean. Ansible converts its own `ansible_*` variables,',
    'and a variable that the workspace only prints, compares with a word or passes through `| bool` is left alone too.',
  ].join(' '),
  fixes: 'unsafe',
  example: {
    files: {
      'inventory.ini': `
        [web]
        web1

        [all:vars]
        wipe_disks=«false»`,
    },
  },
  check({ db, inventory, report }) {
    for (const field of db.get(writtenVariables, inventory)) {
      const { name, style, text } = field;
      if (!isIni(field) || style !== 'plain' || !/^(false|FALSE)$/.test(text) || name.startsWith('ansible_')) continue;
      // kubespray/wrong-type knows how Kubespray reads its own.
      if (db.get(kubesprayTarget, inventory) && allKnownNames().has(name)) continue;
      const uses = ownersUses(db, inventory, name);
      if (uses.length > 0 && uses.every(Boolean)) continue;
      report(
        field,
        `${quote(name)} is the string "${text}", which counts as true in a condition. An INI inventory spells the boolean False.`,
        {
          fix: unsafeFix('Use False', setValue(field, false)),
        },
      );
    }
  },
});
