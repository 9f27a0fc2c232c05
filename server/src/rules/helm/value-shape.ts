import { keyAt, keysOfChart, type ChartKey } from '../../deploy/helm/values/keys';
import { schemasAt } from '../../deploy/helm/values/schema';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { fileRule, type RuleContext } from '../rule';
import { releaseExample } from './examples';
import { chartLabel, isWritten, pathLabel, subjectsOf, type Subject } from './subjects';

export const valueShape = fileRule({
  id: 'helm/value-shape',
  severity: 'warning',
  summary: 'A Helm value is a single value where the chart reads a mapping or list, or the reverse.',
  why: "The template fails, prints Go's `map[…]`, or takes any mapping for true, also `enabled: false`. A key whose type the schema states is left to `helm/values-schema`.",
  prevents: ["can't evaluate field", "range can't iterate over"],
  example: { files: releaseExample('service: «NodePort»') },
  fileKinds: ['data'],
  check(context) {
    for (const subject of context.once(subjectsOf)) checkMapping(context, subject, subject.values, []);
  },
});

function checkMapping(context: RuleContext, subject: Subject, map: Node, above: readonly string[]): void {
  const keys = keysOfChart(subject.chart);
  for (const field of map.fields) {
    const path = [...above, field.name];
    const key = keyAt(keys, path);
    if (!key || !isWritten(field)) continue;
    const wanted = keys.wordsOfAnyKind.has(field.name) ? undefined : otherShapeOf(field, key);
    if (wanted === undefined) checkMapping(context, subject, field, path);
    else if (!schemasAt(subject.chart, path).some(({ type }) => type)) {
      const message = `The ${chartLabel(subject)} reads ${pathLabel(path)} as ${wanted}, but this is ${show(field)}.`;
      context.report(field, message, { scope: subject.scope });
    }
  }
}

/** Defaults alone prove little, since many charts write `{}` for an empty list and `""` for anything. */
function otherShapeOf(value: Node, { uses, defaults }: ChartKey): string | undefined {
  const usual = defaults.find((each) => each !== value && !each.isNull);
  const isEmpty = value.kind === 'scalar' ? !value.value : value.children.length === 0;
  if (isEmpty || usual?.kind === value.kind) return undefined;
  if (value.kind !== 'map' && uses.has('member') && usual?.kind === 'map') return 'a mapping';
  if (value.type === 'string' && uses.has('range')) return usual?.kind === 'map' ? 'a mapping' : 'a list';
  const isReadAsItIs = uses.size === 1 && uses.has('scalar') && usual?.kind === 'scalar' && usual.text !== '';
  if (value.kind === 'scalar' || !isReadAsItIs) return undefined;
  return usual.type === 'boolean' ? 'true or false' : 'a single value';
}
