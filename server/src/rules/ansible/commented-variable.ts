import { varsFilesOf, type Inventory } from '../../ansible/inventory/inventory';
import { isOptional, type Read } from '../../ansible/jinja/reads';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { allPlayRuns, allUnseenRoles } from '../../ansible/playbooks/playbook-run';
import { mentionsOf, projectOf } from '../../ansible/readers/project';
import { ansibleYaml } from '../../ansible/yaml';
import type { Database } from '../../project/database';
import { quote } from '../../text/wording';
import { inventoryRule } from './inventory-rule';

const COMMENTED_KEY = /(?<=^#+ ?)(\w+): +\S/gm;

export const commentedVariable = inventoryRule({
  id: 'ansible/commented-variable',
  severity: 'warning',
  summary: 'A value reads a variable that is only set in a comment of the same file.',
  why: 'This happens when some lines of a sample are switched on, such as download addresses, and the one that they build on is not. The first task that uses the value fails.',
  prevents: ['is undefined'],
  example: {
    files: {
      'group_vars/all.yml': '# mirror: https://mirror.example.com\nchart_url: "{{ «mirror» }}/chart.tgz"\n',
      'site.yml': '- hosts: localhost\n  tasks:\n    - ansible.builtin.command: fetch {{ chart_url }}\n',
    },
  },
  check({ db, inventory, report }) {
    const files = varsFilesOf(inventory);
    if (inventory.isLoneFile || files.some((path) => db.get(ansibleYaml, path).isOpaque)) return;
    for (const path of files) {
      const source = db.get(ansibleYaml, path).root?.source;
      const comments = new Map(
        [...(source?.text.matchAll(COMMENTED_KEY) ?? [])].map((match) => [match[1], match.index]),
      );
      if (!source || comments.size === 0) continue;
      for (const { name, at, template } of db.get(mentionsOf, path).reads.filter(needsValue)) {
        const start = comments.get(name);
        if (start === undefined || !at) continue;
        comments.delete(name);
        if (projectOf(db).definitions.has(name) || mayHaveDefault(db, inventory, name)) continue;
        report(template.spanOf(at), `${quote(name)} is undefined: the line that would set it is commented out.`, {
          related: [{ at: source.span(start, start + name.length), message: 'The line that would set it.' }],
        });
      }
    }
  },
});

const needsValue = (read: Read) => !isOptional(read) && !read.name.startsWith('ansible_');

/** The comment may show the default of Kubespray, or of a role that is out of view. */
function mayHaveDefault(db: Database, inventory: Inventory, name: string): boolean {
  const target = db.get(kubesprayTarget, inventory);
  if (!target) return allPlayRuns(db).length === 0 || allUnseenRoles(db).length > 0;
  return target.releases.some(({ variables }) => /default|fixed/.test(variables.get(name)?.origin ?? ''));
}
