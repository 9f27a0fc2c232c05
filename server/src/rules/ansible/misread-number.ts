import { setValue } from '../../ansible/variables/edits';
import { valuesWithin } from '../../ansible/variables/precedence';
import { BASE_60 } from '../../text/ansible-dialect';
import { quoteScalar } from '../../text/edit/edits';
import { isSecret } from '../../text/redactor';
import type { Node } from '../../text/tree';
import { unsafeFix } from '../rule';
import { ansibleFileRule } from './inventory-rule';

const VERSION_NAME = /version|release|(^|[-_])(ver|tag|minor|major|branch|channel|series|stream)s?($|[-_])/i;
const QUANTITY_NAME =
  /ratio|factor|rate|percent|price|cost|threshold|weight|cpu|timeout|interval|delay|seconds|multiplier|scale|lat|lon/i;

export const misreadNumber = ansibleFileRule({
  id: 'ansible/misread-number',
  severity: 'warning',
  summary: 'Ansible reads a version or a time as a number, and loses how it was written.',
  why: '`1.30` becomes 1.3, and `22:30` becomes 1350. On a host line of an INI inventory even `"1.30"` is a number, as the first pair of quotes is the shell\'s.',
  fixes: 'unsafe',
  example: { files: { 'group_vars/all.yml': 'app_version: «1.30»\n' } },
  check({ format, documents, report }) {
    const roots = documents.flatMap(({ root, problems }) =>
      root && (format === 'ini' || problems.length === 0) ? [root] : [],
    );
    for (const node of roots.flatMap((root) => [...valuesWithin(root)])) {
      if (node.number === undefined || node.traits?.tag || isSecret(node)) continue;
      const isVersion = VERSION_NAME.test(nameOf(node));
      const isTime = BASE_60.test(node.text);
      if (!isTime && !losesZero(node, isVersion)) continue;
      const read = isTime ? `${node.number}, in base 60` : asPythonFloat(node.number);
      report(node, `Ansible reads ${node.text} as the number ${read}. Quote it to keep it as it is written.`, {
        severity: isVersion || isTime ? 'warning' : 'info',
        // A role that compares it with a number would fail on a string, and most roles are out of view.
        fix: unsafeFix('Make it a string', format === 'ini' ? setValue(node, node.text) : quoteScalar(node)),
      });
    }
  },
});

/** Under another name than a version's, only what looks like one counts: 1.30, but not 0.50 or 2.00. */
function losesZero(node: Node, isVersion: boolean): boolean {
  return isVersion
    ? /^\d+\.\d+0$/.test(node.text)
    : /^[1-9]\d*\.[1-9]0$/.test(node.text) && !QUANTITY_NAME.test(nameOf(node));
}

const asPythonFloat = (number: number) => (Number.isInteger(number) ? number.toFixed(1) : String(number));

function nameOf(node: Node): string {
  return node.name ?? (node.parent ? nameOf(node.parent) : '');
}
