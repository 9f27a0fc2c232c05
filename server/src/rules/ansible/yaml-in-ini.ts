import { baseName } from '../../project/paths';
import { quote } from '../../text/wording';
import { firstLineOf, inventoryRule } from './inventory-rule';

export const yamlInIni = inventoryRule({
  id: 'ansible/yaml-in-ini',
  severity: 'error',
  summary: 'A YAML inventory has a name that only the INI reader accepts.',
  why: 'Ansible reads YAML only from files that end in `.yml`, `.yaml` or `.json`, or have no extension. With any other it warns and finds no hosts.',
  prevents: ["Invalid host pattern 'all:' supplied", "'---' is normally a sign this is a YAML file"],
  example: {
    files: {
      'hosts.ini': `
        «all»:
          hosts:
            web1:`,
    },
  },
  check({ inventory, report }) {
    for (const { path, format, documents } of inventory.sources) {
      if (format !== 'misnamed' || !documents[0]) continue;
      const advice = `Rename it to ${quote(baseName(path).replace(/\.[^.]*$/, '.yaml'))}.`;
      const message =
        'This is YAML, but by its name Ansible reads it as INI and finds no hosts (Invalid host pattern).';
      report(firstLineOf(documents[0]), `${message} ${advice}`);
    }
  },
});
