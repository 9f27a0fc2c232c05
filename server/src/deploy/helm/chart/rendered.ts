// What `helm template` printed, as objects that point into their templates.
import { targetRelease } from '../../../kubernetes/api/release';
import { roleOfTree } from '../../../kubernetes/classify';
import { Resource, resourcesInTree } from '../../../kubernetes/resource';
import { ClosedScope } from '../../../kubernetes/scope/closed-scope';
import type { Placement } from '../../../kubernetes/scope/scope';
import type { Database } from '../../../project/database';
import { clock, textOf } from '../../../project/files';
import { namesIn, pathFromRoot } from '../../../project/folders';
import { folderOf, joinPath } from '../../../project/paths';
import { defineInput, defineQuery } from '../../../project/query';
import { settingsFor } from '../../../project/settings';
import { builtInKind, builtInKindsNamed } from '../../../schema/pack';
import { withField, withoutField } from '../../../text/derive';
import { kubectlDialect, literalDialect } from '../../../text/dialects';
import { Source } from '../../../text/source';
import { isSound, type YamlDocument } from '../../../text/yaml/document';
import { parseDocument } from '../../../text/yaml/parse';
import type { Rendering } from '../store';
import { fileInChart, isChartFile } from './folders';
import { traceInto } from './trace';

/** What `.Release.Namespace` is in our runs. */
export const ASSUMED_NAMESPACE = 'default';

/** One run of helm. */
export interface HelmRun extends Rendering {
  readonly hasChosenValues: boolean;
}

/** By the chart's folder. */
export const helmRuns = defineInput<ReadonlyMap<string, HelmRun>>('helm runs', new Map());

/** The clock moves on too, since a certificate that a chart has just generated is valid only from now. */
export function recordHelmRuns(db: Database, runs: ReadonlyMap<string, HelmRun>, now: number): void {
  db.set(helmRuns, runs);
  db.set(clock, now);
}

export const helmRunOf = defineQuery('helm run of a chart', (db, chart: string) => db.read(helmRuns).get(chart));

export interface RenderedDocument {
  readonly document: YamlDocument;
  /** Undefined if it comes from a packed subchart. */
  readonly template: string | undefined;
}

export const renderedDocuments = defineQuery('rendered documents', (db, chart: string): readonly RenderedDocument[] => {
  let name = '';
  return (db.get(helmRunOf, chart)?.output ?? '').split(/^---[ \t]*\r?\n/m).flatMap((part) => {
    const header = /^# Source: (.+)\n/.exec(part);
    name = header?.[1] ?? name;
    const text = part.slice(header?.[0].length);
    if (text.trim() === '') return [];
    const template = fileInChart(db, chart, name);
    const file = template ?? joinPath(chart, 'Chart.yaml');
    const written = new Source(file, template === undefined ? '' : textOf(db, template)!, literalDialect);
    return { template, document: parseDocument(new Source(file, text, kubectlDialect, 0, traceInto(written, text))) };
  });
});

const placementsOfChart = defineQuery('placements of a chart', (db, chart: string): readonly Placement[] => {
  const run = db.get(helmRunOf, chart);
  if (!run || run.error !== undefined) return [];
  const resources = db
    .get(renderedDocuments, chart)
    .flatMap(({ document }) => (document.root ? resourcesInTree(document.root, !isSound(document)) : []))
    .filter(({ root }) => roleOfTree(root) === 'manifest');
  const name = `the chart ${pathFromRoot(db, chart)}`.trimEnd();
  const { placements } = new ClosedScope(name, withOpenReleaseNamespace(resources));
  return placements.filter(
    ({ resource }) => !isChartFile(resource.file) && !restsOnFalseCapability(db, chart, resource),
  );
});

/** Where a chart also spells out a namespace, that may be the one it is installed in, so the one that helm assumed proves nothing. */
function withOpenReleaseNamespace(resources: readonly Resource[]): readonly Resource[] {
  if (resources.every(({ namespace = ASSUMED_NAMESPACE }) => namespace === ASSUMED_NAMESPACE)) return resources;
  return resources.map((resource) => {
    const { root, namespace, isUnreadable } = resource;
    if (namespace !== ASSUMED_NAMESPACE) return resource;
    return new Resource(withField(root, 'metadata', withoutField(root.get('metadata')!, 'namespace')), isUnreadable);
  });
}

/** Without a cluster, helm also claims API versions that are long gone, and a chart that asks is misled. */
function restsOnFalseCapability(db: Database, chart: string, { apiVersion = '', kind = '', file }: Resource): boolean {
  const isBuiltIn = builtInKindsNamed(kind).length > 0 || apiVersion.startsWith('policy/');
  if (!isBuiltIn || builtInKind(apiVersion, kind)?.servedIn.includes(targetRelease(settingsFor(db, file)).version))
    return false;
  const helpers = namesIn(db, `${chart}/templates`).flatMap((name) =>
    name.startsWith('_') ? `${chart}/templates/${name}` : [],
  );
  return [file, ...helpers].some((path) => textOf(db, path)?.includes(`APIVersions.Has "${apiVersion}`));
}

/** A chart's objects are judged on behalf of its Chart.yaml. */
export function chartPlacements(db: Database, path: string): readonly Placement[] {
  return isChartFile(path) ? db.get(placementsOfChart, folderOf(path)) : [];
}
