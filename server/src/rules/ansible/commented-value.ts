import { lineEnd } from '../../text/lines';
import { ansibleFileRule, valuesIn } from './inventory-rule';

/** One word straight after the `#`, as a channel or a colour is written and a comment is not. */
const WORD_WITH_HASH = /^([:-]?[ \t]*)(#[a-z\d][^\s"']*)[ \t]*$/i;

export const commentedValue = ansibleFileRule({
  id: 'ansible/commented-value',
  severity: 'warning',
  summary: 'A value starts with `#` and has no quotes, so YAML reads a comment and leaves it empty.',
  why: 'Chat channels and colours are written this way. The variable or the item of the list is then null.',
  example: { files: { 'group_vars/all.yml': 'alert_channels:\n  - «#operations»\n' } },
  check(context) {
    const { format, report } = context;
    for (const node of format === 'ini' ? [] : valuesIn(context)) {
      const { source, end, text, parent } = node;
      // In an inventory file, hosts and groups have no value.
      if (!node.isNull || text !== '' || /^(hosts|children)$/.test(parent?.name ?? '')) continue;
      const [, gap = '', word] = WORD_WITH_HASH.exec(source.text.slice(end, lineEnd(source.text, end))) ?? [];
      if (word === undefined) continue;
      report(
        source.span(end + gap.length, end + gap.length + word.length),
        'YAML reads this as a comment, so the value is empty. Quote it.',
        {
          // After a key, it may as well be a value that was set aside.
          severity: node.name === undefined ? 'warning' : 'info',
        },
      );
    }
  },
});
