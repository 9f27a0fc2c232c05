import { varsFilesOf } from '../../ansible/inventory/inventory';
import { ansibleYaml } from '../../ansible/inventory/vars-files';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { allVisits } from '../../ansible/playbooks/playbook-run';
import { mentionsOf, projectOf } from '../../ansible/readers/project';
import { quote } from '../../text/wording';
import { inventoryRule } from './inventory-rule';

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
    const hasDefault = (name: string) =>
      db
        .get(kubesprayTarget, inventory)
        ?.releases.some(({ variables }) => /default|fixed/.test(variables.get(name)?.origin ?? ''));
    // The comment may show the default of a role that is out of view.
    const areReadersInView = () => {
      if (db.get(kubesprayTarget, inventory)) return true;
      const visits = db.get(allVisits, undefined);
      return visits.length > 0 && visits.every(({ unseenRoles }) => unseenRoles.size === 0);
    };
    for (const path of files) {
      const source = db.get(ansibleYaml, path).root?.source;
      const comments = new Map(
        [...(source?.text.matchAll(/(?<=^#+ ?)(\w+): +\S/gm) ?? [])].map((match) => [match[1]!, match.index]),
      );
      for (const { name, at, template, guards, use, hasDefault: isOptional } of comments.size > 0
        ? db.get(mentionsOf, path).reads
        : []) {
        const start = comments.get(name);
        if (
          start === undefined ||
          !at ||
          isOptional ||
          use === 'presence' ||
          guards.length > 0 ||
          name.startsWith('ansible_')
        )
          continue;
        comments.delete(name);
        if (projectOf(db).definitions.has(name) || hasDefault(name) || !areReadersInView()) continue;
        report(template.spanOf(at), `${quote(name)} is undefined: the line that would set it is commented out.`, {
          related: [{ at: source!.span(start, start + name.length), message: 'The line that would set it.' }],
        });
      }
    }
  },
});
