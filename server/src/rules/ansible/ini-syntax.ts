import { ansibleFileRule } from './inventory-rule';

export const iniSyntax = ansibleFileRule({
  id: 'ansible/ini-syntax',
  severity: 'error',
  summary: 'Ansible cannot read a line of an INI inventory.',
  why: 'Ansible stops reading at that line, prints only a warning, and runs the play on the hosts and groups above it.',
  prevents: [
    'Failed to parse … with ini plugin',
    'Expected key=value host variable assignment',
    'Invalid section entry',
  ],
  example: {
    files: {
      'inventory.ini': `
        [web]
        web1 «ansible_host» = 10.0.0.1`,
    },
  },
  format: 'ini',
  check({ documents, report }) {
    for (const { at, message, isLimit } of documents.flatMap(({ problems }) => problems))
      if (!isLimit) report(at, `${message}.`);
  },
});
