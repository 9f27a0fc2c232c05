import { keysOfChart, type ChartKey } from '../../deploy/helm/values/keys';
import { schemasAt } from '../../deploy/helm/values/schema';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { fileRule } from '../rule';
import { releaseExample } from './examples';
import { chartLabel, hasValues, isWritten, pathLabel, subjectsOf } from './subjects';

export const valueShape = fileRule({
  id: 'helm/value-shape',
  severity: 'warning',
  summary: 'A Helm value is a single value where the chart reads a mapping or list, or the reverse.',
  why: "The template fails, prints Go's `map[…]`, or takes any mapping for true, also `enabled: false`. A key whose type the schema states is left to `helm/values-schema`.",
  prevents: ["can't evaluate field", "range can't iterate over"],
  example: { files: releaseExample('service: «NodePort»') },
  fileKinds: ['data'],
  when: hasValues,
  check(context) {
    const { report } = context;
    for (const subject of context.once(subjectsOf)) {
      const { chart, values, scope } = subject;
      const { root, wordsOfAnyKind } = keysOfChart(chart);
      const visit = (map: Node, holder: ChartKey, above: readonly string[]) => {
        for (const field of map.fields) {
          const [key, path] = [holder.children.get(field.name), [...above, field.name]];
          if (!key || !isWritten(field)) continue;
          const wanted = wordsOfAnyKind.has(field.name) ? undefined : otherShapeOf(field, key);
          if (wanted === undefined) visit(field, key, path);
          else if (!schemasAt(chart, path).some(({ type }) => type))
            report(
              field,
              `The ${chartLabel(subject)} reads ${pathLabel(path)} as ${wanted}, but this is ${show(field)}.`,
              { scope },
            );
        }
      };
      visit(values, root, []);
    }
  },
});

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
