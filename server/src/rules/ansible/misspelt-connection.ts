import { nearMiss } from '../../ansible/near-miss';
import { projectReads } from '../../ansible/readers/usage';
import { quote } from '../../text/wording';
import { renameTo } from './fixes';
import { inventoryRule } from './inventory-rule';

const COMMON_VARIABLES = new Set(
  `
  host port user password connection private_key_file python_interpreter
  ssh_host ssh_port ssh_user ssh_pass ssh_password ssh_private_key_file ssh_common_args ssh_extra_args
  become become_method become_user become_pass become_password`
    .trim()
    .split(/\s+/)
    .map((name) => `ansible_${name}`),
);

/** Real variables that are one slip away from a common one. */
const LOOKALIKE = /^ansible_(su_(user|pass)|ssh_args|(scp|sftp)_extra_args)$/;

export const misspeltConnection = inventoryRule({
  id: 'ansible/misspelt-connection',
  severity: 'warning',
  summary: "A variable is one slip away from one of Ansible's own, such as `ansible_host`.",
  why: 'Ansible takes any name, and then connects to the wrong address, as the wrong user or without the key.',
  fixes: 'unsafe',
  example: {
    files: {
      'inventory.ini': `
        [web]
        web1 «ansible_hosts»=10.0.0.1`,
    },
  },
  check({ db, inventory, variables, report }) {
    for (const field of variables) {
      const { name } = field;
      if (!/^a[ns]/i.test(name) || COMMON_VARIABLES.has(name) || LOOKALIKE.test(name) || field.kind !== 'scalar')
        continue;
      const meant = nearMiss(name, COMMON_VARIABLES);
      if (meant === undefined || field.parent?.field(meant) || projectReads(db, inventory, name).length > 0) continue;
      report(field.key, `Ansible does not read ${quote(name)}. Did you mean ${meant}?`, {
        fix: renameTo(field, meant),
      });
    }
  },
});
