import { keyAt, keysOfChart, type ChartKey } from '../../deploy/helm/values/keys';
import { listed } from '../../text/wording';
import { fileRule } from '../rule';
import { chartLabel, hasValues, pathLabel } from './subjects';
import { trialOf } from './trials';
import { undeclaredKeysOf, type UndeclaredKey } from './undeclared-keys';

const MAX_TRIALS = 3;
/** Charts have these at so many levels that none can be told as the one that was meant. */
const EVERYWHERE = /^(enabled|create|name)$/;

export const misplacedValue = fileRule({
  id: 'helm/misplaced-value',
  severity: 'warning',
  summary: 'A key of Helm values stands at a level where the chart does not read it.',
  why: 'Helm ignores it, so the default stays in force. It is reported only with `--helm`, when the release renders the same without the key and differently with the key at the other level.',
  example: { files: {} },
  fileKinds: ['data'],
  when: hasValues,
  check(context) {
    for (const key of context.once(undeclaredKeysOf)) {
      const { subject, field, meant } = key;
      const places = meant !== undefined || EVERYWHERE.test(field.name) ? [] : placesFor(key).slice(0, MAX_TRIALS);
      const trial = places.length > 0 ? trialOf(context.db, key) : undefined;
      const working = places.filter((each) => trial?.worksAt(each)).map(pathLabel);
      if (working.length === 0) continue;
      const message = `${pathLabel([...key.path, field.name])} changes nothing; the ${chartLabel(subject)} reads ${listed(working)}.`;
      context.report(field.key, message, { scope: subject.scope });
    }
  },
});

/** Where the chart has a key of this name: one level below, above, two levels below, and beside. */
function placesFor({ subject, field: { name }, path, mayBeRead }: UndeclaredKey): string[][] {
  const keys = keysOfChart(subject.chart);
  const below = (above: readonly string[]) =>
    [...(keyAt(keys, above)?.children.keys() ?? [])].map((each) => [...above, each]);
  const isGiven = (steps: readonly string[]) => subject.values.at(...steps) !== undefined;
  const givenFirst = (some: string[][]) => some.toSorted((a, b) => Number(isGiven(b)) - Number(isGiven(a)));
  const holders = [
    ...givenFirst(below(path)),
    ...path.map((_, i) => path.slice(0, -1 - i)),
    ...givenFirst(below(path).flatMap(below)),
    ...(path.length > 0 ? below(path.slice(0, -1)).filter(isGiven) : []),
  ];
  const has = (holder: ChartKey) => holder.children.has(name) || (mayBeRead && holder.subchart === 'held');
  const isOther = (steps: readonly string[]) => steps.join('\0') !== path.join('\0');
  return path[0] === 'global'
    ? []
    : holders.filter((steps) => isOther(steps) && has(keyAt(keys, steps)!)).map((steps) => [...steps, name]);
}
