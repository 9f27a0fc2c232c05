import { inventoryRule } from './inventory-rule';

const HOST = /^[a-z][a-z\d+]*:\/\/(?:[^/@\s]*@)?([^/?#:\s]+)/i;

export const malformedUrl = inventoryRule({
  id: 'ansible/malformed-url',
  severity: 'warning',
  summary: 'The host of a URL has two dots in a row, or the URL has its scheme twice.',
  why: 'Ansible passes the text on, and whatever uses it later cannot resolve the name.',
  prevents: ['label empty or too long', 'Could not resolve host'],
  example: { files: { 'group_vars/all.yml': 'mirror: «https://packages..example.com/debian»\n' } },
  check({ values, report }) {
    for (const node of values) {
      const host = HOST.exec(node.text)?.[1] ?? '';
      if (/[\w}]\.\.[\w{]/.test(host))
        report(node, 'The host of this URL has two dots in a row (Could not resolve host).');
      else if (/^https?:\/\/https?:\/\//.test(node.text))
        report(node, 'This URL has its scheme twice (Could not resolve host).');
    }
  },
});
