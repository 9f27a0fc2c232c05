// The objects of a release: what helm printed, and the CRDs of its chart.
import { targetRelease } from '../../../kubernetes/api/release';
import { roleOfTree } from '../../../kubernetes/classify';
import { Resource, resourcesInTree } from '../../../kubernetes/resource';
import type { Database } from '../../../project/database';
import { defineQuery } from '../../../project/query';
import { settingsFor } from '../../../project/settings';
import { builtInKind } from '../../../schema/pack';
import { kubectlDialect } from '../../../text/dialects';
import { Source, type Span } from '../../../text/source';
import type { Node } from '../../../text/tree';
import { isSound } from '../../../text/yaml/document';
import { documentStarts, parseDocument } from '../../../text/yaml/parse';
import { remember, rememberEach } from '../../../util/memo';
import { builtObject, builtObjectOf, type BuiltObject } from '../../kustomize/object';
import type { ChartContents } from '../chart/contents';
import { isRendered, type Rendering } from '../store';
import { givenValuesOf, isEnabled, withDefaults, type GivenValues } from '../values/given';
import type { Release } from './model';
import { pointAtValues, writtenValuesIn } from './origins';
import { capabilityTestsOf, customApisOf, renderingFor } from './request';

const DEFINITION = 'CustomResourceDefinition';

/** A document that a chart printed or holds. Whatever does not point at a value lies in its source. */
export interface Printed {
  readonly given: GivenValues | undefined;
  readonly root: Node | undefined;
}

const printedBySource = new WeakMap<Source, Printed>();

export const printedAt = ({ source }: Span): Printed | undefined => printedBySource.get(source);

/** It tells the schema of its kind, and is not judged itself. */
export function isDefinitionOfChart(root: Node): boolean {
  return printedBySource.has(root.source) && root.get('kind')?.text === DEFINITION;
}

/** Its chart asks whether the cluster serves its API, so it may be there only because we assume so. */
export function isMadeIfServed(root: Node): boolean {
  const chart = printedBySource.get(root.source)?.given?.chart;
  const apiVersion = root.get('apiVersion')?.text ?? '';
  return chart !== undefined && customApisOf(chart).some((api) => `${api}/`.startsWith(`${apiVersion}/`));
}

/** Undefined unless helm has rendered it. Where values are out of view, each object is in doubt. */
export const renderedObjectsOf = defineQuery('rendered objects', (db, release: Release): BuiltObject[] | undefined => {
  const given = db.get(givenValuesOf, release);
  const rendering = given && renderingFor(db, given);
  if (!rendering || !isRendered(rendering)) return undefined;
  const values = writtenValuesIn(given.values);
  const { version } = targetRelease(settingsFor(db, release.at.source.file));
  return objectsIn(rendering.output, release.at.focus, given).map((resource) => {
    if (resource.kind === DEFINITION) return builtObjectOf(resource);
    pointAtValues(resource.root, values, release.name);
    const isUnreadable = resource.isUnreadable || restsOnFalseCapability(resource, given.chart, version);
    return builtObject(resource.root, isUnreadable ? 'unreadable' : given.isPartial ? 'partial' : undefined);
  });
});

/** Without a cluster, helm also claims API versions that are long gone, and a chart that asks is misled. */
function restsOnFalseCapability({ apiVersion = '', kind = '' }: Resource, chart: ChartContents, version: string) {
  return (
    builtInKind(apiVersion, kind)?.servedIn.includes(version) !== true &&
    /^(\w+|[\w.]+\.k8s\.io)\/v\d(alpha|beta)/.test(apiVersion) &&
    !apiVersion.startsWith('gateway.') &&
    capabilityTestsOf(chart).includes(`"${apiVersion}`)
  );
}

/** Those in the `crds` folders of a chart and of its subcharts that are switched on. */
export function definitionsOf(db: Database, release: Release): BuiltObject[] {
  const given = release.skipsCrds ? undefined : db.get(givenValuesOf, release);
  if (!given) return [];
  const inChart = (chart: ChartContents, values: Node | undefined): BuiltObject[] => [
    ...definitionsIn(chart)(release.at.source.file),
    ...chart.subcharts.flatMap((subchart) =>
      values && isEnabled(subchart, values) ? inChart(subchart.chart, values.get(subchart.key)) : [],
    ),
  ];
  return inChart(given.chart, withDefaults(given.chart, given.values));
}

/** They are large, so they point at the top of the release's file and outlive edits to it. */
const definitionsIn = rememberEach(({ files, isLocal }: ChartContents) =>
  remember((file) =>
    [...files]
      .filter(([name]) => !isLocal && /^crds\/.*\.(ya?ml|json)$/.test(name))
      .flatMap(([, text]) => objectsIn(text, topOfFile(file)))
      .filter(({ kind, isUnreadable }) => kind === DEFINITION && !isUnreadable)
      .map(builtObjectOf),
  ),
);

/** For a comparison: its objects point nowhere. */
export const objectsOfRendering = rememberEach(({ output }: Rendering) => objectsIn(output, topOfFile('')));

const topOfFile = (file: string) => new Source(file, '', kubectlDialect).span(0, 0);

function objectsIn(text: string, host: Span, given?: GivenValues): Resource[] {
  return documentStarts(text).flatMap((start, i, starts) => {
    const source = new Source(host.source.file, text.slice(start, starts[i + 1]), kubectlDialect, 0, { host });
    const document = parseDocument(source);
    const { root } = document;
    printedBySource.set(document.source, { given, root });
    return root && roleOfTree(root) === 'manifest' ? resourcesInTree(root, !isSound(document)) : [];
  });
}
