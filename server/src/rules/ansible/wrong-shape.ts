import { mergesMappings } from '../../ansible/inventory/config';
import type { Fault } from '../../ansible/jinja/values';
import { allPlayRuns } from '../../ansible/playbooks/playbook-run';
import { renameVariable } from '../../ansible/variables/edits';
import { replaceValue } from '../../text/edit/edits';
import { isIni } from '../../text/ini/python';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { closest } from '../../util/similar';
import { unsafeFix, type Fix } from '../rule';
import { projectRule } from './project-rule';

type ValueFault = Extract<Fault, { kind: 'shape' | 'key' }>;

const WANTED = { list: 'a list', map: 'a mapping', text: 'text' };

export const wrongShape = projectRule({
  id: 'ansible/wrong-shape',
  severity: 'warning',
  summary: 'A value is not the list, mapping or text that its reader takes, or lacks a key that the reader needs.',
  why: 'The task fails, or worse, goes on: a string is joined letter by letter, and a key that is looked up in a list gives its default.',
  prevents: [
    'has no attribute',
    "Invalid data passed to 'loop', it requires a list",
    'dict2items requires a dictionary',
  ],
  fixes: 'unsafe',
  example: {
    files: {
      hosts: '[app]\napp1\n',
      'group_vars/app.yml': 'admins: «alice»\n',
      'site.yml': `
        - hosts: app
          tasks:
            - ansible.builtin.command: grant {{ admins | join(',') }}`,
    },
  },
  check({ db, report }) {
    const reported = new Set<Node>();
    for (const { folder, faults } of allPlayRuns(db)) {
      for (const { fault } of faults) {
        if ((fault.kind !== 'shape' && fault.kind !== 'key') || reported.has(fault.node)) continue;
        // A mapping that is merged may be only a part.
        if (fault.kind === 'key' && mergesMappings(db, folder)) continue;
        reported.add(fault.node);
        report(fault.node, messageOf(fault), {
          related: [{ at: fault.template.spanOf(fault.expression), message: 'It is read here.' }],
          fix: fixFor(fault),
        });
      }
    }
  },
});

function messageOf(fault: ValueFault): string {
  const { node, key } = fault;
  const subject = node.name === undefined ? `This item of ${quote(node.parent?.name ?? 'the list')}` : quote(node.name);
  if (fault.kind === 'key')
    return `${subject} has no key ${quote(fault.key)}, which its reader needs (has no attribute '${key}').`;
  const found = node.isNull ? 'empty' : `a ${node.type === 'map' ? 'mapping' : node.type}`;
  const reading = key === undefined ? `takes ${WANTED[fault.wanted]}` : `takes a mapping and looks up ${quote(key)}`;
  return `${subject} is ${found}, but its reader ${reading}.`;
}

function fixFor(fault: ValueFault): Fix | undefined {
  const { node } = fault;
  if (fault.kind === 'key') {
    const slip = node.fields.find(({ name }) => closest(name, [fault.key]));
    return slip && unsafeFix(`Rename ${quote(slip.name)} to ${quote(fault.key)}`, renameVariable(slip, fault.key));
  }
  if (isIni(node) || fault.wanted !== 'list') return undefined;
  return node.isNull
    ? unsafeFix('Use []', replaceValue(node, []))
    : unsafeFix('Make it the one item of a list', replaceValue(node, [node]));
}
