import type { ChartContents } from '../../deploy/helm/chart/contents';
import { isEnabled, valueAt, withDefaults } from '../../deploy/helm/values/given';
import { propertiesOf, valuesSchemaOf } from '../../deploy/helm/values/schema';
import { violationsOf, type Violation } from '../../deploy/helm/values/violations';
import type { Node } from '../../text/tree';
import { didYouMean, listed, quote, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { fileRule, type RuleContext } from '../rule';
import { releaseExample } from './examples';
import { chartLabel, isWritten, pathLabel, renameTo, subjectsOf, type Subject } from './subjects';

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
  check(context) {
    for (const [subject, { violations, gaps }] of context.once(schemaVerdicts)) {
      for (const violation of violations) reportViolation(context, subject, violation);
      for (const gap of gaps) context.notChecked(gap);
    }
  },
});

interface Verdict {
  readonly violations: Violation[];
  readonly gaps: string[];
}

/** Run it through `once`. */
export function schemaVerdicts(context: RuleContext): Map<Subject, Verdict> {
  return new Map(context.once(subjectsOf).map((subject) => [subject, verdictOn(subject)]));
}

function verdictOn(subject: Subject): Verdict {
  const verdict: Verdict = { violations: [], gaps: [] };
  const judge = (chart: ChartContents, values: Node, prefix: readonly string[]) => {
    const schema = valuesSchemaOf(chart);
    const result = typeof schema === 'object' ? violationsOf(schema, values) : undefined;
    if (schema === 'unreadable') verdict.gaps.push('values against a values.schema.json that cannot be read');
    if (result?.isWhole === false) verdict.gaps.push('values against the remote schemas that a chart refers to');
    for (const violation of result?.violations ?? []) {
      const whole = { ...violation, path: [...prefix, ...violation.path] };
      const isRepeated = verdict.violations.some(
        ({ node, missing }) => node === violation.node && missing === violation.missing,
      );
      if (!isRepeated && concernsUser(subject, chart, whole)) verdict.violations.push(whole);
    }
    for (const subchart of chart.subcharts) {
      const own = values.get(subchart.key);
      if (own?.kind === 'map' && isEnabled(subchart, values)) judge(subchart.chart, own, [...prefix, subchart.key]);
    }
  };
  if (!subject.release?.skipsSchema) judge(subject.chart, withDefaults(subject.chart, subject.values), []);
  return verdict;
}

function concernsUser({ values, isPartial, release }: Subject, chart: ChartContents, violation: Violation): boolean {
  const written = valueAt(values, violation.path);
  const isSure = !isPartial && !chart.hasUnknownDefaults && chart.missingSubcharts.length === 0;
  if (violation.missing !== undefined) return isSure;
  // A chart leaves a value blank so that its schema makes the user fill it in.
  const isBlank =
    violation.node.text === '' && violation.node.children.length === 0 && !/^(type|false)$/.test(violation.keyword);
  if (isBlank && (!release || !isWritten(written))) return isSure;
  return isWritten(written) && (isSure || written.kind !== 'map' || /^(type|false)$/.test(violation.keyword));
}

function reportViolation({ report }: RuleContext, subject: Subject, violation: Violation): void {
  const { path, node, keyword, schema, missing } = violation;
  const trail = path.map((_, i) => valueAt(subject.values, path.slice(0, i + 1)));
  const at = [subject.values, ...trail].findLast(isWritten) ?? subject.release!.at;
  const [scope, opening] = [subject.scope, `The schema of ${chartLabel(subject)}`];
  const place = (steps: readonly string[]) => (steps.length > 0 ? pathLabel(steps) : 'the values');
  if (missing !== undefined) return report(at, `${opening} requires ${quote(missing)} in ${place(path)}.`, { scope });
  if (keyword !== 'false')
    return report(at, `${opening} wants ${demandOf(violation)} for ${place(path)}, not ${show(node)}.`, { scope });
  const [name, allowed] = [path.at(-1) ?? '', propertiesOf([schema])];
  const meant = closest(name, allowed);
  const advice = didYouMean(meant) || (allowed.length > 0 ? ` It has ${listed(allowed)}.` : '');
  const message = `${opening} allows no ${quote(name)} in ${place(path.slice(0, -1))}.${advice}`;
  report(at.key, message, { scope, fix: renameTo(at, meant, trail.at(-2)) });
}

function demandOf({ keyword, schema }: Violation): string {
  const stated: unknown = schema[keyword];
  const either = (words: string[]) => listed(words, 'or');
  if (keyword === 'type') return either([stated as string].flat().flatMap((type) => TYPES[type] ?? [])) || 'no value';
  if (keyword === 'enum' || keyword === 'const')
    return either((schema.enum ?? [stated]).map((value) => JSON.stringify(value)));
  if (keyword === 'oneOf') return 'a value that fits only one of its forms';
  return `a value that meets "${keyword}${typeof stated === 'object' ? '' : `: ${String(stated as string)}`}"`;
}
