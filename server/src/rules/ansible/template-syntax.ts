import { hasVarsExtension } from '../../ansible/inventory/vars-files';
import { isInTests } from '../../ansible/playbooks/environments';
import { allPlayRuns } from '../../ansible/playbooks/playbook-run';
import { roleOf } from '../../ansible/readers/project';
import { projectRule } from './project-rule';
import { unclosedIn } from './unclosed-template';

export const templateSyntax = projectRule({
  id: 'ansible/template-syntax',
  severity: 'warning',
  summary: 'A template or a condition is not valid Jinja.',
  why: 'Ansible reads the file without a word, and the first task that uses the value fails. If the braces are meant as text, mark the value `!unsafe` or put them within `{% raw %}`.',
  prevents: ['template error while templating string'],
  example: { files: { 'group_vars/all.yml': `greeting: "{{ text | default('it'«s» me') }}'"\n` } },
  check({ db, files, report }) {
    const hasOwnDelimiters = [...files.values()].some(({ mentions }) =>
      mentions.tasks.some(({ args }) => args.fields.some(({ name }) => name.endsWith('_start_string'))),
    );
    for (const [path, { kind, mentions }] of files) {
      // A folder of templates also holds files that are only copied.
      if (kind === 'template' && (hasOwnDelimiters || !path.endsWith('.j2'))) continue;
      if (kind === 'vars' && !hasVarsExtension(path)) continue;
      // Other tools have lists with names and braces too.
      const isRun = () => allPlayRuns(db).some(({ taskFiles }) => taskFiles.has(path));
      const broken = mentions.templates.filter(({ error }) => error);
      if (broken.length === 0 || (kind === 'tasks' && roleOf(db, path) === undefined && !isRun())) continue;
      for (const template of broken) {
        const { error, text } = template;
        if (!error || ((kind === 'vars' || kind === 'inventory') && unclosedIn(text))) continue;
        const message = `Jinja cannot parse this: ${error.message} (template error while templating string).`;
        report(template.spanOf(error), message, { severity: isInTests(db, path) ? 'info' : 'warning' });
      }
    }
  },
});
