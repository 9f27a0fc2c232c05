import { replaceSpan } from '../../text/edit/edits';
import { show } from '../../text/wording';
import { unsafeFix } from '../rule';
import { ansibleFileRule, valuesIn } from './inventory-rule';

export const strayComma = ansibleFileRule({
  id: 'ansible/stray-comma',
  severity: 'warning',
  summary: 'A number or a boolean has a comma after it, and so is a string.',
  why: 'The comma is left over from JSON or from a pasted pair. In YAML it is part of the value, which ends up in a file or counts as true.',
  fixes: 'unsafe',
  example: { files: { 'group_vars/all.yml': 'workers: «4,»\n' } },
  format: 'yaml',
  check(context) {
    for (const node of valuesIn(context)) {
      const bare = node.style === 'plain' && node.string?.endsWith(',') ? node.text.slice(0, -1) : undefined;
      const type = typeof node.source.dialect.readPlain(bare ?? '');
      if (type !== 'number' && type !== 'boolean') continue;
      context.report(node, `With its comma, ${show(node)} is a string and no ${type}.`, {
        fix: unsafeFix('Remove the comma', replaceSpan(node, bare!)),
      });
    }
  },
});
