import { chartToRender, fileInChart, isChartFile } from '../../deploy/helm/chart/folders';
import { helmRunOf, renderedDocuments, type HelmRun } from '../../deploy/helm/chart/rendered';
import { templateActions } from '../../deploy/helm/chart/template-actions';
import { releasesByChartFolder } from '../../deploy/helm/release/usage';
import type { Database } from '../../project/database';
import { chartOfTemplate } from '../../project/documents';
import { entryIn } from '../../project/files';
import { plainSourceOf } from '../../project/folders';
import { baseName, folderOf } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { actionsIn, withoutStrings } from '../../text/go-template';
import type { Span } from '../../text/source';
import { fileRule, type RuleContext } from '../rule';
import { LACKS_VALUE, reasonIn } from './errors';

const NEEDS_DEPENDENCIES = /missing in charts\/ directory/;
const PLACE = /([^\s:("]+\/templates\/[^\s:")]+):(\d+)(?::(\d+))?/g;
const MAX_CALLERS = 5;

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
  if (run.error === undefined) {
    const printsAny = db.get(renderedTemplates, chart!).has(file);
    return printsAny ? undefined : 'Helm templates that print nothing with these values';
  }
  return NEEDS_DEPENDENCIES.test(run.error)
    ? 'Helm templates of charts that need "helm dependency build"'
    : 'Helm templates of charts that helm could not render';
}

function reportError({ db, report, notChecked }: RuleContext, chart: string, run: HelmRun, error: string): void {
  const { hasChosenValues } = run;
  // The last place that helm names is the innermost, where a helper failed.
  const places = [...error.matchAll(PLACE)].flatMap(([, name, line, column = -1]) => {
    const file = fileInChart(db, chart, name!);
    return file === undefined ? [] : lineOf(db, file, Number(line), Number(column));
  });
  if (!/^(YAML )?parse error/.test(error) && places.some((place) => restsOnLookup(db, place)))
    return notChecked('Helm templates that need what "lookup" finds in a cluster');
  const at = places.at(-1) ?? brokenOutput(db, chart, error) ?? brokenInput(db, chart, error);
  // A chart may count on being given values if it has none, or if releases give it theirs; each of those is rendered too.
  const countsOnValues = () => !entryIn(db, chart, 'values.yaml') || db.lookUp(releasesByChartFolder, chart).length > 0;
  const lacksValues = !hasChosenValues && LACKS_VALUE.test(error) && countsOnValues();
  const isDemand = lacksValues || /^(execution error at|chart requires kubeVersion)/.test(error);
  const severityOfDemand = hasChosenValues ? 'warning' : 'info';
  const advice = isDemand && !hasChosenValues ? ' Choose values files to have the chart checked.' : '';
  report(at, `helm cannot render the chart: ${reasonIn(error)}.${advice}`, {
    severity: isDemand ? severityOfDemand : undefined,
    related: places.slice(-1 - MAX_CALLERS, -1).map((place) => ({ at: place, message: 'Called from here' })),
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
  const source = plainSourceOf(db, file);
  const lines = source.text.trimEnd().split('\n').slice(0, Math.max(1, number));
  const line = lines.at(-1)!;
  const offset = lines.join('\n').length - line.length;
  const action = actionsIn(line).find(({ start, end, isClosed }) => isClosed && start <= column && column < end);
  if (action) return source.span(offset + action.start, offset + action.end);
  return source.span(offset + Math.max(0, line.search(/\S/)), offset + line.trimEnd().length);
}
