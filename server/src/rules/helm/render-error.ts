import { chartToRender, fileInChart, isChartFile } from '../../deploy/helm/chart/folders';
import { helmRunOf, renderedDocuments, type HelmRun } from '../../deploy/helm/chart/rendered';
import { templateActions } from '../../deploy/helm/chart/template-actions';
import { releasesByChartFolder } from '../../deploy/helm/release/usage';
import type { Database } from '../../project/database';
import { chartOfTemplate } from '../../project/documents';
import { entryIn, textOf } from '../../project/files';
import { baseName, folderOf } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { literalDialect } from '../../text/dialects';
import { actionsIn, withoutStrings } from '../../text/go-template';
import { Source, type Span } from '../../text/source';
import { fileRule, type RuleContext } from '../rule';

export const LACKS_VALUE = /nil pointer|of untyped nil|got interface \{\}/;
const NEEDS_DEPENDENCIES = /missing in charts\/ directory/;
const PLACES = /^executing "[^"]*" | at \([^()\s]*\)| on \S+(?=: error)|line \d+: | started at \S+/g;
const LONGEST_MESSAGE = 400;

export const renderError = fileRule({
  id: 'helm/render-error',
  severity: 'error',
  summary: '`helm template` cannot render a chart.',
  why: 'Installing the chart with the same values fails too. When the chart itself demands a value through `required` or `fail`, that is a note under the default values and a warning under chosen ones. Charts are rendered only with `--helm` or the setting `kubeproof.helm.enabled`.',
  prevents: ['parse error at', 'nil pointer evaluating', 'YAML parse error on', 'execution error at'],
  example: { files: {} },
  fileKinds: ['data', 'helm-template'],
  check(context) {
    const { db, file } = context;
    const run = isChartFile(file) ? db.get(helmRunOf, folderOf(file)) : undefined;
    if (run?.error !== undefined && !NEEDS_DEPENDENCIES.test(run.error))
      reportError(context, folderOf(file), run, run.error);
    const reason = file.includes('/templates/') ? whyNotRendered(db, file) : undefined;
    if (reason) context.notChecked(reason);
  },
});

const renderedTemplates = defineQuery(
  'rendered templates',
  (db, chart: string) => new Set(db.get(renderedDocuments, chart).map(({ template }) => template)),
);

function whyNotRendered(db: Database, file: string): string | undefined {
  if (baseName(file).startsWith('_') || chartOfTemplate(db, file) === undefined) return undefined;
  const chart = chartToRender(db, file);
  const run = chart === undefined ? undefined : db.get(helmRunOf, chart);
  if (!run) return 'Helm templates (render them with --helm or kubeproof.helm.enabled)';
  if (run.obstacle !== undefined) return `Helm templates, since ${run.obstacle}`;
  if (run.error === undefined)
    return db.get(renderedTemplates, chart!).has(file)
      ? undefined
      : 'Helm templates that print nothing with these values';
  return NEEDS_DEPENDENCIES.test(run.error)
    ? 'Helm templates of charts that need "helm dependency build"'
    : 'Helm templates of charts that helm could not render';
}

function reportError(
  { db, report, notChecked }: RuleContext,
  chart: string,
  { hasChosenValues }: HelmRun,
  error: string,
): void {
  // The last place that helm names is the innermost, where a helper failed.
  const places = [...error.matchAll(/([^\s:("]+\/templates\/[^\s:")]+):(\d+)(?::(\d+))?/g)].flatMap(
    ([, name, line, column]) => {
      const file = fileInChart(db, chart, name!);
      return file === undefined
        ? []
        : lineOf(db, file, Number(line), column === undefined ? undefined : Number(column));
    },
  );
  if (!/^(YAML )?parse error/.test(error) && places.some((place) => restsOnLookup(db, place)))
    return notChecked('Helm templates that need what "lookup" finds in a cluster');
  const at = places.at(-1) ?? brokenOutput(db, chart, error) ?? brokenInput(db, chart, error);
  // A chart may count on being given values if it has none, or if releases give it theirs; each of those is rendered too.
  const countsOnValues = () => !entryIn(db, chart, 'values.yaml') || db.lookUp(releasesByChartFolder, chart).length > 0;
  const lacksValues = !hasChosenValues && LACKS_VALUE.test(error) && countsOnValues();
  const isDemand = lacksValues || /^(execution error at|chart requires kubeVersion)/.test(error);
  const severityOfDemand = hasChosenValues ? 'warning' : 'info';
  const advice = isDemand && !hasChosenValues ? ' Choose values files to have the chart checked.' : '';
  report(at, `helm cannot render the chart: ${essenceOf(error)}.${advice}`, {
    severity: isDemand ? severityOfDemand : undefined,
    related: places
      .slice(0, -1)
      .slice(-5)
      .map((place) => ({ at: place, message: 'Called from here' })),
  });
}

/** With no cluster, `lookup` finds nothing. An action fails for that if it, or a condition around it, reads the result. */
function restsOnLookup(db: Database, { source, start, end }: Span): boolean {
  const actions = db.get(templateActions, source.file);
  const results = new Set(['lookup']);
  const readsResult = (code: string) =>
    withoutStrings(code)
      .match(/\$?(?<!\.)\b\w+/g)
      ?.some((word) => results.has(word));
  for (const { code } of actions) {
    const variable = /(\$\w+)\s*:?=/.exec(code)?.[1];
    if (variable && readsResult(code)) results.add(variable);
  }
  return actions.some(
    ({ start: at, code, branches }) =>
      at >= start &&
      at < end &&
      (readsResult(code) || (/\bfail\b/.test(code) && branches.some(({ condition }) => readsResult(condition)))),
  );
}

/** Without the places, which the finding shows itself. */
export function essenceOf(error: string): string {
  const [paragraph = ''] = error
    .replace(/\s*Use --debug flag[^]*/, '')
    .split(/(?=executing ")/)
    .slice(-1);
  const text = paragraph.replace(PLACES, '').replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  return text.length > LONGEST_MESSAGE ? `${text.slice(0, LONGEST_MESSAGE)}…` : text;
}

function brokenOutput(db: Database, chart: string, error: string): Span | undefined {
  const name = /YAML parse error on (\S+):/.exec(error)?.[1];
  const file = name && fileInChart(db, chart, name);
  if (!file) return undefined;
  const [problem] = db
    .get(renderedDocuments, chart)
    .flatMap(({ template, document }) => (template === file ? document.problems : []));
  if (!problem) return lineOf(db, file, 1);
  const { source, start } = problem.at;
  const from = start + Math.max(0, source.text.slice(start).search(/\S/));
  return source.span(from, from + source.text.slice(from).search(/\n|$/));
}

function brokenInput(db: Database, chart: string, error: string): Span {
  const name = /cannot load (values\.yaml)/.exec(error)?.[1] ?? 'Chart.yaml';
  const isAboutThatFile = error.includes(`cannot load ${name}`);
  return lineOf(db, `${chart}/${name}`, Number((isAboutThatFile && /line (\d+):/.exec(error)?.[1]) || 1));
}

/** The action around a column, or else the whole line. */
function lineOf(db: Database, file: string, number: number, column = -1): Span {
  const source = new Source(file, textOf(db, file) ?? '', literalDialect);
  const lines = source.text.trimEnd().split('\n').slice(0, Math.max(1, number));
  const line = lines.at(-1)!;
  const offset = lines.join('\n').length - line.length;
  const action = actionsIn(line).find(({ start, end, isClosed }) => isClosed && start <= column && column < end);
  if (action) return source.span(offset + action.start, offset + action.end);
  return source.span(offset + Math.max(0, line.search(/\S/)), offset + line.trimEnd().length);
}
