import { takesText } from '../../ansible/jinja/reads';
import { allKnownNames } from '../../ansible/kubespray/catalog/catalog';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { filesOfKind } from '../../ansible/readers/project';
import { projectReads } from '../../ansible/readers/usage';
import { setValue } from '../../ansible/variables/edits';
import { isIni } from '../../text/ini/python';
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
  check({ db, inventory, variables, report }) {
    for (const field of variables) {
      const { name, style, text } = field;
      if (!isIni(field) || style !== 'plain' || !/^(false|FALSE)$/.test(text) || name.startsWith('ansible_')) continue;
      // kubespray/wrong-type knows how Kubespray reads its own.
      if (db.get(kubesprayTarget, inventory) && allKnownNames().has(name)) continue;
      const reads = projectReads(db, inventory, name);
      const misreading = reads.find((read) => !takesText(read));
      if (reads.length > 0 && !misreading) continue;
      const isMeantAsText = reads.some(takesText) && reads.every((read) => takesText(read) || read.guards.length > 0);
      const message = `${quote(name)} is the string "${text}", which counts as true in a condition.`;
      report(field, `${message} An INI inventory spells the boolean False.`, {
        // Where the playbooks are in view and none reads it, a plugin does, in its own way.
        severity: (misreading && !isMeantAsText) || filesOfKind(db, 'playbook').length === 0 ? 'warning' : 'info',
        related: misreading && [{ at: misreading.template.spanOf(misreading.expression), message: 'It is read here.' }],
        fix: unsafeFix('Use False', setValue(field, false)),
      });
    }
  },
});
