import { listed } from '../../text/wording';
import { fileRule } from '../rule';
import { releaseExample } from './examples';
import { chartLabel, pathLabel } from './subjects';
import { trialsOf } from './trials';
import { isForOtherChart } from './undeclared-keys';

export const misplacedValue = fileRule({
  id: 'helm/misplaced-value',
  severity: 'warning',
  summary: 'A key of Helm values stands at a level where the chart does not read it.',
  why: 'Helm ignores it, so the default stays in force. It is reported only with `--helm`, when the release renders the same without the key and differently with the key at the other level. A field of the HelmRelease or Application, such as `valuesFrom`, that is indented into the values counts too.',
  example: { needsHelm: true, files: releaseExample('«port»: 8080') },
  fileKinds: ['data'],
  check(context) {
    for (const [key, working] of context.once(trialsOf)) {
      const { subject, field, path, meant } = key;
      if (meant !== undefined || isForOtherChart(context.db, key)) continue;
      const remedy =
        working.length > 0
          ? `the ${chartLabel(subject)} reads ${listed(working.map(pathLabel))}`
          : `the ${chartLabel(subject)} does not read it. It may be a field of the ${subject.release?.deployer?.kind} that is indented too far`;
      const message = `${pathLabel([...path, field.name])} changes nothing; ${remedy}.`;
      context.report(field.key, message, { scope: subject.scope });
    }
  },
});
