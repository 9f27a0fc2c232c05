import { ansibleYaml } from '../../ansible/yaml';
import { quote } from '../../text/wording';
import { inventoryRule } from './inventory-rule';

export const structure = inventoryRule({
  id: 'ansible/structure',
  severity: 'error',
  summary: 'An inventory has a host pattern, a group or a key that Ansible refuses or drops.',
  why: 'Ansible only warns, and the play goes on without the hosts concerned. In YAML, `hosts` is a mapping and not a list, and a host straight below its group is lost.',
  prevents: [
    'requires a dictionary',
    'Skipping unexpected key',
    'host range must specify equal-length begin and end formats',
    'creates a recursive dependency loop',
  ],
  example: {
    files: {
      'hosts.yaml': `
        all:
          «hosts»:
            - web1
            - web2`,
    },
  },
  check({ db, inventory: { sources, tree, groupVars }, report }) {
    for (const { at, message, effect } of sources.flatMap(({ problems }) => problems))
      if (effect !== 'limit') report(at, `${message}.`, { severity: effect === 'fatal' ? 'error' : 'warning' });
    for (const path of [...groupVars.values()].flatMap(({ files }) => files)) {
      const priority = db.get(ansibleYaml, path).root?.field('ansible_group_priority');
      const message =
        'ansible_group_priority counts only in the inventory file, as it decides the order of the vars files.';
      if (priority) report(priority.key, message, { severity: 'warning' });
    }
    const { loop } = tree;
    if (loop)
      report(loop.at, `With this, the group ${quote(loop.name)} lies within itself (recursive dependency loop).`);
  },
});
