import { isOnHostLine } from '../../ansible/edits';
import { valuesWithin } from '../../ansible/variables';
import { replaceSpan } from '../../text/edits';
import { lineStart } from '../../text/lines';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { unsafeFix, type RuleContext } from '../rule';
import { ansibleFileRule } from './inventory-rule';

export const iniComment = ansibleFileRule({
  id: 'ansible/ini-comment',
  severity: 'warning',
  summary: 'In an INI inventory, a `#` cuts a value short or a comment becomes part of one.',
  why: 'On a host line a `#` ends the line even inside a word. In a `:vars` section it is the reverse: text without quotes keeps its comment.',
  fixes: 'unsafe',
  example: {
    files: {
      'inventory.ini': `
        [web]
        web1

        [all:vars]
        stage=production «#» for now`,
    },
  },
  check({ format, documents: [document], report }) {
    if (format !== 'ini') return;
    for (const node of valuesWithin(document!.root!)) {
      if (node.kind !== 'scalar' || node.keyStart < 0) continue;
      if (!isOnHostLine(node)) reportKeptComment(node, report);
      else if (/^#\S/.test(node.source.text.slice(node.end, node.end + 2))) reportCutValue(node, report);
    }
  },
});

function reportCutValue({ source, start, end, name }: Node, report: RuleContext['report']): void {
  const word = /^\S*/.exec(source.text.slice(start, end + 1000))![0];
  report(
    source.span(end, end + 1),
    `This "#" starts a comment, so ${quote(name!)} loses the rest of its value, and the host the rest of its line. Quote the value.`,
    {
      fix:
        /^[a-z][^"'\\]*$/i.test(word) && start + word.length > end
          ? unsafeFix('Quote the value', [
              ...replaceSpan(source.span(start, start), '"')!,
              ...replaceSpan(source.span(start + word.length, start + word.length), '"')!,
            ])
          : undefined,
    },
  );
}

function reportKeptComment({ source, start, end, style, text, name }: Node, report: RuleContext['report']): void {
  const comment = style === 'plain' ? /(?<![ \t])[ \t]+[#;](?= |$)|(?<![ \t])[ \t]+#/.exec(text) : null;
  if (!comment) return;
  const mark = start + comment.index + comment[0].length - 1;
  const above = lineStart(source.text, start);
  const moved = [
    ...replaceSpan(source.span(above, above), `${source.text.slice(mark, end)}\n`)!,
    ...replaceSpan(source.span(start + comment.index, end), '')!,
  ];
  report(source.span(mark, mark + 1), `In a :vars section this comment becomes part of the value of ${quote(name!)}. Put it on a line of its own.`, {
    fix: unsafeFix('Move the comment above the line', moved),
  });
}
