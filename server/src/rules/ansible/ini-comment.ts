import { isOnHostLine } from '../../ansible/variables/edits';
import { combine, replaceSpan } from '../../text/edit/edits';
import { lineEnd, lineStart } from '../../text/lines';
import type { Source } from '../../text/source';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { type ReportFn, unsafeFix } from '../rule';
import { ansibleFileRule, valuesIn } from './inventory-rule';

/** A whole run of blanks, then `#`, or `;` as a word of its own. */
const COMMENT_START = /(?<![ \t])[ \t]+(#|;(?= |$))/;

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
  format: 'ini',
  check(context) {
    const { report } = context;
    for (const node of valuesIn(context)) {
      if (node.kind !== 'scalar' || node.keyStart < 0) continue;
      if (!isOnHostLine(node)) reportKeptComment(node, report);
      else if (/^#\S/.test(node.source.text.slice(node.end, node.end + 2))) reportCutValue(node, report);
    }
  },
});

function reportCutValue({ source, start, end, name }: Node, report: ReportFn): void {
  const word = /^\S*/.exec(source.text.slice(start, lineEnd(source.text, end)))![0];
  const isQuotable = /^[a-z][^"'\\]*$/i.test(word) && start + word.length > end;
  const effect = `${quote(name!)} loses the rest of its value, and the host the rest of its line`;
  const quoting = combine(insert(source, start, '"'), insert(source, start + word.length, '"'));
  report(source.span(end, end + 1), `This "#" starts a comment, so ${effect}. Quote the value.`, {
    fix: isQuotable ? unsafeFix('Quote the value', quoting) : undefined,
  });
}

function reportKeptComment({ source, start, end, style, text, name }: Node, report: ReportFn): void {
  const comment = style === 'plain' ? COMMENT_START.exec(text) : null;
  if (!comment) return;
  const gap = start + comment.index;
  const mark = gap + comment[0].length - 1;
  const above = insert(source, lineStart(source.text, start), `${source.text.slice(mark, end)}\n`);
  const message = `In a :vars section this comment becomes part of the value of ${quote(name!)}. Put it on a line of its own.`;
  report(source.span(mark, mark + 1), message, {
    fix: unsafeFix('Move the comment above the line', combine(above, replaceSpan(source.span(gap, end), ''))),
  });
}

const insert = (source: Source, at: number, text: string) => replaceSpan(source.span(at, at), text);
