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
  format: 'yaml',
  check(context) {
    for (const { source, end, text, name, parent, isNull } of valuesIn(context)) {
      // In an inventory file, hosts and groups have no value.
      if (!isNull || text !== '' || /^(hosts|children)$/.test(parent?.name ?? '')) continue;
      const [, gap = '', word] = WORD_WITH_HASH.exec(source.text.slice(end, lineEnd(source.text, end))) ?? [];
      if (word === undefined) continue;
      const at = source.span(end + gap.length, end + gap.length + word.length);
      // After a key, it may as well be a value that was set aside.
      const severity = name === undefined ? 'warning' : 'info';
      context.report(at, 'YAML reads this as a comment, so the value is empty. Quote it.', { severity });
    }
  },
});
