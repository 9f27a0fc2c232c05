import { replaceSpan } from '../../text/edit/edits';
import { lineEnd } from '../../text/lines';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import type { YamlDocument } from '../../text/yaml/document';
import { safeFix } from '../rule';
import { ansibleFileRule } from './inventory-rule';

const LEADING_TEMPLATE = /(?<=^[ \t]*(?:- +)*(?:[\w./"'-]+: +)?)\{[{%]/gm;
const FLOW_ITEM = /^(\{\{.*?\}\}|[^,\]}\r\n])*/;

export const unquotedTemplate = ansibleFileRule({
  id: 'ansible/unquoted-template',
  severity: 'error',
  summary: 'A value starts with `{{` and has no quotes.',
  why: 'YAML reads the braces as a mapping before Jinja ever sees them, and Ansible refuses the whole file.',
  prevents: [
    'found unacceptable key',
    'missing quotes. Always quote template expression brackets when they start a value',
  ],
  fixes: 'safe',
  example: {
    files: {
      'group_vars/all.yml': `
        certificate_dir: /etc/ssl
        ca_file: «{{ certificate_dir }}/ca.pem»`,
    },
  },
  format: 'yaml',
  check({ documents, report }) {
    for (const at of documents.flatMap(unquotedTemplates)) {
      const text = at.source.text.slice(at.start, at.end);
      // Otherwise the value may go on in the next line.
      const isWhole = /\}\}|%\}/.test(text) && !/^\{%.*%\}$/.test(text) && !/\{\{[^}]*$/.test(text);
      const quoted = /["\\]/.test(text) ? `'${text.replaceAll("'", "''")}'` : `"${text}"`;
      const message =
        'A value that starts with a template needs quotes, or YAML reads its braces as a mapping and Ansible refuses the file.';
      report(at, message, { fix: isWhole ? safeFix('Quote the value', replaceSpan(at, quoted)) : undefined });
    }
  },
});

/** By the text, since the tree of a broken document is only sure up to its first problem. */
export function unquotedTemplates({ source, root, problems }: YamlDocument): Span[] {
  const { text } = source;
  if (problems.length === 0 || !root) return [];
  const restOfLine = (start: number) => text.slice(start, lineEnd(text, start));
  const starts = new Set([...text.matchAll(LEADING_TEMPLATE)].map(({ index }) => index));
  const inBrackets: Span[] = [];
  const visit = (node: Node): void => {
    const { start, end, parent } = node;
    const isText = node.kind === 'scalar' && (node.style !== 'plain' || /^[^{]/.test(node.text));
    if (isText) {
      for (const { index } of text.slice(start, end).matchAll(/\{[{%]/g)) starts.delete(start + index);
    } else if (parent?.style === 'flow' && text.startsWith('{{', start) && !text.startsWith('{{', parent.start)) {
      starts.delete(start);
      inBrackets.push(source.span(start, start + FLOW_ITEM.exec(restOfLine(start))![0].trimEnd().length));
    } else if (!node.traits?.aliasOf) {
      node.children.forEach(visit);
    }
  };
  visit(root);
  const onLines = [...starts].map((start) => source.span(start, start + withoutComment(restOfLine(start)).length));
  return [...onLines, ...inBrackets].sort((a, b) => a.start - b.start);
}

function withoutComment(value: string): string {
  const comment = [...value.matchAll(/\{\{.*?\}\}|\s#/g)].find(([match]) => match.endsWith('#'));
  return value.slice(0, comment?.index).trimEnd();
}
