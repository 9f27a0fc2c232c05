import { setValue } from '../../ansible/variables/edits';
import { BASE_60 } from '../../text/ansible-dialect';
import { quoteScalar } from '../../text/edit/edits';
import { isSecret } from '../../text/redactor';
import type { Node } from '../../text/tree';
import { unsafeFix } from '../rule';
import { ansibleFileRule, valuesIn } from './inventory-rule';

const VERSION_NAME = /version|release|(^|[-_])(ver|tag|minor|major|branch|channel|series|stream)s?($|[-_])/i;

export const misreadNumber = ansibleFileRule({
  id: 'ansible/misread-number',
  severity: 'warning',
  summary: 'Ansible reads a version or a time as a number, and loses how it was written.',
  why: '`1.30` becomes 1.3, and `22:30` becomes 1350. On a host line of an INI inventory even `"1.30"` is a number, as the first pair of quotes is the shell\'s.',
  fixes: 'unsafe',
  example: { files: { 'group_vars/all.yml': 'app_version: «1.30»\n' } },
  check(context) {
    const { format, report } = context;
    for (const node of valuesIn(context)) {
      if (node.number === undefined || node.traits?.tag || isSecret(node)) continue;
      const isTime = BASE_60.test(node.text);
      // A quantity loses nothing with its last zero.
      if (!isTime && !(/^\d+\.\d+0$/.test(node.text) && isVersion(node))) continue;
      const read = isTime ? `${node.number}, in base 60` : asPythonFloat(node.number);
      report(node, `Ansible reads ${node.text} as the number ${read}. Quote it to keep it as it is written.`, {
        // A role that compares it with a number would fail on a string, and most roles are out of view.
        fix: unsafeFix('Make it a string', format === 'ini' ? setValue(node, node.text) : quoteScalar(node)),
      });
    }
  },
});

const asPythonFloat = (number: number) => (Number.isInteger(number) ? number.toFixed(1) : String(number));

/** By its own name, or that of a list or mapping of versions. */
function isVersion({ name = '', parent }: Node): boolean {
  const isListed =
    parent !== undefined && (parent.kind === 'list' ? isVersion(parent) : /versions$/i.test(parent.name ?? ''));
  return VERSION_NAME.test(name) || isListed;
}
