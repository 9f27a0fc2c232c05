import { valueAt } from '../../deploy/helm/values/given';
import { didYouMean, quote } from '../../text/wording';
import { fileRule } from '../rule';
import { releaseExample } from './examples';
import { chartLabel, renameTo } from './subjects';
import { trialsOf } from './trials';
import { isForOtherChart, undeclaredKeysOf } from './undeclared-keys';

export const misspeltValue = fileRule({
  id: 'helm/misspelt-value',
  severity: 'warning',
  summary: 'A key of Helm values narrowly misses one that the chart reads.',
  why: 'Helm ignores a key that no template reads, so the default stays in force. If the key stands anywhere in the templates, it is reported only with `--helm`, when rendering confirms that it changes nothing.',
  fixes: 'unsafe',
  example: {
    files: releaseExample(`
      service:
        «prot»: 8080`),
  },
  fileKinds: ['data'],
  check(context) {
    for (const key of context.once(undeclaredKeysOf)) {
      const { subject, field, path, meant, mayBeRead } = key;
      if (meant === undefined || (mayBeRead && !context.once(trialsOf).has(key))) continue;
      if (isForOtherChart(context.db, key)) continue;
      const message = `The ${chartLabel(subject)} does not read ${quote(field.name)}.${didYouMean(meant)}`;
      const fix = field.traits?.derived ? undefined : renameTo(field, meant, valueAt(subject.values, path));
      context.report(field.key, message, { scope: subject.scope, fix });
    }
  },
});
