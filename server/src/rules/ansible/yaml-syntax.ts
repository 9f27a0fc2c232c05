import { isEncrypted } from '../../ansible/vars-files';
import { replaceSpan } from '../../text/edits';
import { nextLineStart } from '../../text/lines';
import type { YamlDocument } from '../../text/yaml/document';
import { unsafeFix, type RuleContext } from '../rule';
import { reportSyntax } from '../yaml/syntax';
import { ansibleFileRule, firstLineOf } from './inventory-rule';
import { unquotedTemplates } from './unquoted-template';

export const yamlSyntax = ansibleFileRule({
  id: 'ansible/yaml-syntax',
  severity: 'error',
  summary: 'A vars file or YAML inventory is not one well-formed mapping.',
  why: 'Ansible wants exactly one YAML document, with a mapping at the top. Anything else in a vars file ends the run before its first task.',
  prevents: ['Syntax Error while loading YAML', 'expected a single document in the stream', 'failed to combine variables, expected dicts'],
  fixes: 'unsafe',
  example: {
    files: {
      'group_vars/all.yml': `
        ---
        ntp_enabled: true
        «---»
        ntp_timezone: Etc/UTC`,
    },
  },
  check(context) {
    const { format, documents, report } = context;
    if (context.isEncrypted) context.notChecked('encrypted vars files');
    if (format === 'ini') return;
    for (const [index, document] of documents.entries()) {
      const {
        root,
        problems: [problem],
      } = document;
      const [template] = unquotedTemplates(document);
      if (index > 0) reportFurtherDocument(document, documents.slice(0, index), report);
      if (problem && (!template || problem.at.start < template.start)) reportSyntax(document, report);
      if (problem || !root || root.kind === 'map' || (root.children.length === 0 && !root.value) || isEncrypted(root.text)) continue;
      const found = root.kind === 'list' ? 'a list' : root.text.includes('=') ? 'key=value lines' : 'plain text';
      report(firstLineOf(document), `A vars file must be a mapping of "name: value", not ${found} (expected dicts).`);
    }
  },
});

function reportFurtherDocument(document: YamlDocument, earlier: readonly YamlDocument[], report: RuleContext['report']): void {
  const { source, root } = document;
  const isJoinable = /^---[ \t]*(\r?\n|$)/.test(source.text) && earlier.every((other) => !root?.fields.some(({ name }) => other.root?.field(name)));
  const areMappings = [...earlier, document].every((each) => each.root === undefined || (each.root.kind === 'map' && each.root.style === 'block'));
  const marker = source.span(0, nextLineStart(source.text, 0));
  report(
    source.text.startsWith('---') ? source.span(0, 3) : firstLineOf(document),
    'A second YAML document starts here, and Ansible refuses the file (expected a single document in the stream).',
    {
      fix: isJoinable && areMappings ? unsafeFix('Join the documents', replaceSpan(marker, '')) : undefined,
    },
  );
}
