import { inventoryRule } from './inventory-rule';

const TEMPLATE_ERROR = 'template error while templating string';
const CLOSING: Readonly<Record<string, string>> = { '{{': '}}', '{%': '%}' };

export const unclosedTemplate = inventoryRule({
  id: 'ansible/unclosed-template',
  severity: 'warning',
  summary: 'A value opens a template with `{{` or `{%` and never closes it.',
  why: 'Ansible reads the file without a word, and the first task that uses the variable fails. If the braces are meant as text, as in a password, mark the value `!unsafe`.',
  prevents: [TEMPLATE_ERROR],
  example: { files: { 'group_vars/all.yml': 'ca_file: «"{{ certificate_dir }/ca.pem"»\n' } },
  check({ values, report }) {
    for (const node of values) {
      const opening = node.isUnknown && !node.traits?.tag ? unclosedIn(node.text) : undefined;
      if (opening)
        report(node, `This value has a "${opening}" that no "${CLOSING[opening]}" closes (${TEMPLATE_ERROR}).`);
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
