import type { ChartContents } from '../../deploy/helm/chart/contents';
import { breachesOf, type Breach } from '../../deploy/helm/values/breaches';
import { isEnabled, valueAt, withDefaults } from '../../deploy/helm/values/given';
import { propertiesOf, valuesSchemaOf } from '../../deploy/helm/values/schema';
import { renameKey } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { listed, quote, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { fileRule, unsafeFix, type RuleContext } from '../rule';
import { releaseExample } from './examples';
import { chartLabel, hasValues, isWritten, pathLabel, subjectsOf, type Subject } from './subjects';

const TYPES: Record<string, string> = {
  object: 'a mapping',
  array: 'a list',
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

export const valuesSchema = fileRule({
  id: 'helm/values-schema',
  severity: 'error',
  summary: 'Values break the `values.schema.json` of their chart or of a subchart.',
  why: 'Helm refuses to install or upgrade the release. A `$ref` to a schema that the chart does not hold is followed only if `kubeproof download` brought it.',
  prevents: ["values don't meet the specifications of the schema(s)"],
  fixes: 'unsafe',
  example: {
    files: releaseExample('workers: «many»', {
      'charts/shop/values.schema.json': '{ "properties": { "workers": { "type": "integer" } } }',
    }),
  },
  fileKinds: ['data'],
  when: hasValues,
  check(context) {
    for (const [subject, { breaches, gaps }] of context.once(schemaVerdicts)) {
      for (const breach of breaches) reportBreach(context, subject, breach);
      for (const gap of gaps) context.notChecked(gap);
    }
  },
});

interface Verdict {
  readonly breaches: Breach[];
  readonly gaps: string[];
}

/** Run it through `once`. */
export function schemaVerdicts(context: RuleContext): Map<Subject, Verdict> {
  return new Map(context.once(subjectsOf).map((subject) => [subject, verdictOn(subject)]));
}

function verdictOn(subject: Subject): Verdict {
  const verdict: Verdict = { breaches: [], gaps: [] };
  const judge = (chart: ChartContents, values: Node, prefix: readonly string[]) => {
    const schema = valuesSchemaOf(chart);
    const result = typeof schema === 'object' ? breachesOf(schema, values) : undefined;
    if (schema === 'unreadable') verdict.gaps.push('values against a values.schema.json that cannot be read');
    if (result?.isWhole === false) verdict.gaps.push('values against the remote schemas that a chart refers to');
    for (const breach of result?.breaches ?? []) {
      const whole = { ...breach, path: [...prefix, ...breach.path] };
      const isRepeated = verdict.breaches.some(
        ({ node, missing }) => node === breach.node && missing === breach.missing,
      );
      if (!isRepeated && concernsUser(subject, chart, whole)) verdict.breaches.push(whole);
    }
    for (const subchart of chart.subcharts) {
      const own = values.get(subchart.key);
      if (own?.kind === 'map' && isEnabled(subchart, values)) judge(subchart.chart, own, [...prefix, subchart.key]);
    }
  };
  if (!subject.release?.skipsSchema) judge(subject.chart, withDefaults(subject.chart, subject.values), []);
  return verdict;
}

function concernsUser({ values, isPartial, release }: Subject, chart: ChartContents, breach: Breach): boolean {
  const written = valueAt(values, breach.path);
  const isSure = !isPartial && !chart.hasUnknownDefaults && chart.missingSubcharts.length === 0;
  if (breach.missing !== undefined) return isSure;
  // A chart leaves a value blank so that its schema makes the user fill it in.
  const isBlank =
    breach.node.text === '' && breach.node.children.length === 0 && !/^(type|false)$/.test(breach.keyword);
  if (isBlank && (!release || !isWritten(written))) return isSure;
  return isWritten(written) && (isSure || written.kind !== 'map' || /^(type|false)$/.test(breach.keyword));
}

function reportBreach({ report }: RuleContext, subject: Subject, breach: Breach): void {
  const { path, node, keyword, schema, missing } = breach;
  const trail = path.map((_, i) => valueAt(subject.values, path.slice(0, i + 1)));
  const at = [subject.values, ...trail].findLast(isWritten) ?? subject.release!.at;
  const [scope, opening] = [subject.scope, `The schema of ${chartLabel(subject)}`];
  const place = (steps: readonly string[]) => (steps.length > 0 ? pathLabel(steps) : 'the values');
  if (missing !== undefined) return report(at, `${opening} requires ${quote(missing)} in ${place(path)}.`, { scope });
  if (keyword !== 'false')
    return report(at, `${opening} wants ${demandOf(breach)} for ${place(path)}, not ${show(node)}.`, { scope });
  const allowed = propertiesOf([schema]);
  const meant = closest(path.at(-1) ?? '', allowed);
  const advice = meant ? ` Did you mean ${quote(meant)}?` : allowed.length > 0 ? ` It has ${listed(allowed)}.` : '';
  report(at.key, `${opening} allows no ${quote(path.at(-1) ?? '')} in ${place(path.slice(0, -1))}.${advice}`, {
    scope,
    fix:
      meant && !trail.at(-2)?.field(meant) ? unsafeFix(`Rename to ${quote(meant)}`, renameKey(at, meant)) : undefined,
  });
}

function demandOf({ keyword, schema }: Breach): string {
  const stated: unknown = schema[keyword];
  if (keyword === 'type')
    return (
      listed(
        [stated as string].flat().flatMap((type) => TYPES[type] ?? []),
        'or',
      ) || 'no value'
    );
  if (keyword === 'enum' || keyword === 'const')
    return listed(
      (schema.enum ?? [stated]).map((value) => JSON.stringify(value)),
      'or',
    );
  if (keyword === 'oneOf') return 'a value that fits only one of its forms';
  return `a value that meets "${keyword}${typeof stated === 'object' ? '' : `: ${String(stated as string)}`}"`;
}
