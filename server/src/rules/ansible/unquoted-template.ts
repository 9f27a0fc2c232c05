import { replaceSpan } from '../../text/edits';
import { lineEnd } from '../../text/lines';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import type { YamlDocument } from '../../text/yaml/document';
import { safeFix } from '../rule';
import { ansibleFileRule } from './inventory-rule';

const LEADING_TEMPLATE = /(?<=^[ \t]*(?:- +)*(?:[\w./"'-]+: +)?)\{[{%]/gm;

export const unquotedTemplate = ansibleFileRule({
  id: 'ansible/unquoted-template',
  severity: 'error',
  summary: 'A value starts with `{{` and has no quotes.',
  why: 'YAML reads the braces as a mapping before Jinja ever sees them, and Ansible refuses the whole file.',
  prevents: ['found unacceptable key', 'missing quotes. Always quote template expression brackets when they start a value'],
  fixes: 'safe',
  example: {
    files: {
      'group_vars/all.yml': `
        certificate_dir: /etc/ssl
        ca_file: «{{ certificate_dir }}/ca.pem»`,
    },
  },
  check({ format, documents, report }) {
    for (const at of format === 'ini' ? [] : documents.flatMap(unquotedTemplates)) {
      const text = at.source.text.slice(at.start, at.end);
      const isWhole = /\}\}|%\}/.test(text) && !/^\{%.*%\}$/.test(text) && !/\{\{[^}]*$/.test(text);
      const quoted = /["\\]/.test(text) ? `'${text.replaceAll("'", "''")}'` : `"${text}"`;
      report(at, 'A value that starts with a template needs quotes, or YAML reads its braces as a mapping and Ansible refuses the file.', {
        fix: isWhole ? safeFix('Quote the value', replaceSpan(at, quoted)) : undefined,
      });
    }
  },
});

/** By the text, since the tree of a broken document is only sure up to its first problem. */
export function unquotedTemplates({ source, root, problems }: YamlDocument): Span[] {
  const { text } = source;
  if (problems.length === 0 || !root) return [];
  const starts = new Set([...text.matchAll(LEADING_TEMPLATE)].map(({ index }) => index));
  const inBrackets: Span[] = [];
  const visit = (node: Node): void => {
    if (node.kind === 'scalar' && (node.style !== 'plain' || /^[^{]/.test(node.text))) {
      for (const { index } of text.slice(node.start, node.end).matchAll(/\{[{%]/g)) starts.delete(node.start + index);
    } else if (node.parent?.style === 'flow' && text.startsWith('{{', node.start) && !text.startsWith('{{', node.parent.start)) {
      starts.delete(node.start);
      inBrackets.push(
        source.span(
          node.start,
          node.start + /^(\{\{.*?\}\}|[^,\]}\r\n])*/.exec(text.slice(node.start, lineEnd(text, node.start)))![0].trimEnd().length,
        ),
      );
    } else if (!node.traits?.aliasOf) {
      node.children.forEach(visit);
    }
  };
  visit(root);
  const onLines = [...starts].map((start) => source.span(start, start + withoutComment(text.slice(start, lineEnd(text, start))).length));
  return [...onLines, ...inBrackets].sort((a, b) => a.start - b.start);
}

function withoutComment(value: string): string {
  const comment = [...value.matchAll(/\{\{.*?\}\}|\s#/g)].find(([match]) => match.endsWith('#'));
  return value.slice(0, comment?.index).trimEnd();
}
