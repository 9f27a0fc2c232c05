import { valuesWithin, writtenVariables } from '../../ansible/variables/precedence';
import { inventoryRule } from './inventory-rule';

const CLOSING: Readonly<Record<string, string>> = { '{{': '}}', '{%': '%}' };

export const unclosedTemplate = inventoryRule({
  id: 'ansible/unclosed-template',
  severity: 'warning',
  summary: 'A value opens a template with `{{` or `{%` and never closes it.',
  why: 'Ansible reads the file without a word, and the first task that uses the variable fails. If the braces are meant as text, as in a password, mark the value `!unsafe`.',
  prevents: ['template error while templating string'],
  example: { files: { 'group_vars/all.yml': 'ca_file: «"{{ certificate_dir }/ca.pem"»\n' } },
  check({ db, inventory, report }) {
    for (const node of db.get(writtenVariables, inventory).flatMap((field) => [...valuesWithin(field)])) {
      const opening = node.isUnknown && !node.traits?.tag ? unclosedIn(node.text) : undefined;
      if (opening)
        report(
          node,
          `This value has a "${opening}" that no "${CLOSING[opening]}" closes (template error while templating string).`,
        );
    }
  },
});

export function unclosedIn(text: string): string | undefined {
  // Braces are text within a comment or a raw block, or if a header changes the delimiters.
  if (/\{#|\{%[-+]? *raw\b|^#jinja2:/.test(text)) return undefined;
  const openings = /\{[{%]/g;
  for (let match = openings.exec(text); match; match = openings.exec(text)) {
    const end = text.indexOf(CLOSING[match[0]]!, openings.lastIndex);
    if (end < 0) return match[0];
    openings.lastIndex = end + 2;
  }
  return undefined;
}
