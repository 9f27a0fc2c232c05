import { chartsFrom, type ChartContents } from '../../deploy/helm/chart/contents';
import type { Release } from '../../deploy/helm/release/model';
import { renderingFor } from '../../deploy/helm/release/request';
import { missingChartCount, releasesAt } from '../../deploy/helm/release/usage';
import { givenValuesOf, mayDependOnUnknown, valueAt } from '../../deploy/helm/values/given';
import { nodesFrom } from '../../deploy/trees';
import type { Node } from '../../text/tree';
import { counted } from '../../text/wording';
import { fileRule, type RuleContext } from '../rule';
import { LACKS_VALUE, reasonIn } from './errors';
import { releaseExample } from './examples';
import { chartLabel, isWritten, type Subject } from './subjects';
import { schemaVerdicts } from './values-schema';

export const releaseError = fileRule({
  id: 'helm/release-error',
  severity: 'error',
  summary: '`helm template` cannot render a release with its values.',
  why: 'The controller fails in the same way. The finding lies on the value that helm names, or else on the release. A chart that also fails with its own defaults draws a note. Releases are rendered only with `--helm` or the setting `kubeproof.helm.enabled`.',
  prevents: ['execution error at', 'nil pointer evaluating', 'YAML parse error on'],
  example: {
    needsHelm: true,
    files: releaseExample('mode: «fast»', {
      'charts/shop/templates/mode.yaml': `
        {{ if not (has .Values.mode (list nil "safe" "quick")) }}
        {{ fail (printf "unknown mode %q" .Values.mode) }}
        {{ end }}`,
    }),
  },
  fileKinds: ['data'],
  check(context) {
    const { db, file, notChecked } = context;
    for (const { release } of releasesAt(db, file)) {
      if (db.get(givenValuesOf, release)) continue;
      const missing = release.pin && counted(db.get(missingChartCount, ''), 'missing chart');
      if (missing) notChecked(`releases of ${missing}; run "kubeproof download", or give --charts`);
      else notChecked('releases whose charts the files do not tell');
    }
    for (const [subject, { violations }] of context.once(schemaVerdicts)) {
      if (!subject.release) continue;
      const rendering = renderingFor(db, subject);
      if (!rendering) notChecked('the objects of releases (render them with --helm or kubeproof.helm.enabled)');
      else if (rendering.obstacle !== undefined) notChecked(`the objects of releases, since ${rendering.obstacle}`);
      else if (rendering.error === undefined) {
        if (subject.isPartial)
          notChecked('the objects of releases in full, since some of their values are out of view');
      } else if (violations.length > 0) notChecked('the objects of releases whose values break a schema');
      else reportError(context, subject, subject.release, rendering.error);
    }
  },
});

function reportError({ db, report, notChecked }: RuleContext, subject: Subject, release: Release, error: string): void {
  const { chart, values, isPartial, scope } = subject;
  if (error.startsWith('chart requires kubeVersion'))
    return notChecked(
      'the objects of releases whose charts need another Kubernetes release (see --kubernetes-version)',
    );
  if (failsInLookup(chart, error))
    return notChecked('the objects of releases that need what "lookup" finds in a cluster');
  const reason = reasonIn(error);
  const cause = valueNamedIn(reason, values);
  const isCertain = cause?.kind === 'scalar' && Boolean(cause.value) && !/required|must be set|provide/i.test(reason);
  if ((isPartial && !isCertain) || mayDependOnUnknown(cause ?? values))
    return notChecked('the objects of releases that do not render without values that are out of view');
  // Under its defaults a chart of the repository draws only a note for a value that it lacks, so here it is the release's fault.
  const isDemand = error.startsWith('execution error at') || (chart.isLocal && LACKS_VALUE.test(error));
  const isOfChart = !isDemand && !cause && renderingFor(db, subject, {})?.error === error;
  report(cause ?? release.at, `helm cannot render the ${chartLabel(subject)}: ${reason}.`, {
    scope,
    severity: isOfChart ? 'info' : undefined,
  });
}

function failsInLookup(chart: ChartContents, error: string): boolean {
  const names = [...error.matchAll(/templates\/[^\s:")]+/g)].map(([name]) => name);
  return chartsFrom(chart).some(({ files }) => names.some((name) => /\blookup "/.test(files.get(name) ?? '')));
}

/** By its path, or as the one value or key that the message quotes. */
function valueNamedIn(message: string, values: Node): Node | undefined {
  const paths = [...message.matchAll(/(?:\.Values\.)?\b(\w+(?:\.[\w-]+)+)/g)].map(([, path]) =>
    path!.replace(/^Values\./, '').split('.'),
  );
  const byPath = paths.map((path) => valueAt(values, path) ?? valueAt(values, path.slice(0, -1))).find(isWritten);
  if (byPath) return byPath;
  const quoted = [...message.matchAll(/['"]([^'"\s]+)['"]|: ([\w.-]+)[,)]/g)].map(([, a, b]) => (a ?? b)!);
  const words = new Set(message.toLowerCase().match(/\w+/g));
  const scored = nodesFrom(values)
    .slice(1)
    .filter(isWritten)
    .map((node) => {
      const isQuoted = (text: string | undefined) => text !== undefined && quoted.includes(text);
      const keyWords = [node.name, node.parent?.name].filter((name) => words.has(name?.toLowerCase() ?? '')).length;
      return { node, score: isQuoted(node.text) ? 2 + keyWords : isQuoted(node.name) ? 1 + keyWords : 0 };
    })
    .sort((a, b) => b.score - a.score);
  const [first, second] = scored;
  return first && first.score > (second?.score ?? 0) ? first.node : undefined;
}
