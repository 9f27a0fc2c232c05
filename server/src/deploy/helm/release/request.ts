// Asks helm for a release's objects.
import { targetRelease } from '../../../kubernetes/api/release';
import type { Database } from '../../../project/database';
import { presentSide } from '../../../project/earlier-side';
import { sameData } from '../../../project/query';
import { settingsFor } from '../../../project/settings';
import { catalogKinds } from '../../../schema/catalog';
import { builtInKinds } from '../../../schema/pack';
import type { Node } from '../../../text/tree';
import { rememberEach } from '../../../util/memo';
import { chartsFrom, localChart, type ChartContents } from '../chart/contents';
import { fromHost, releaseRenderer, renderingOf, type Rendering, type RenderRequest } from '../store';
import type { GivenValues } from '../values/given';

/** Wherever a chart prints this, rules take the value for unknown. */
const UNKNOWN_TEXT = '${unknown}';

/** Undefined unless helm may run and has answered. With `values`, for others than the release's own. */
export function renderingFor(db: Database, given: GivenValues, values?: unknown): Rendering | undefined {
  const { chart, release } = given;
  if (!release || !fromHost(db, releaseRenderer) || !isAsOnDisk(db, chart)) return undefined;
  if (release.name === undefined) return { output: '', obstacle: 'their names are filled in later' };
  if (chartsFrom(chart).some(({ missingSubcharts }) => missingSubcharts.length > 0))
    return { output: '', obstacle: 'their charts need "helm dependency build"' };
  const request: RenderRequest = {
    chart: chart.path,
    name: release.name,
    namespace: release.namespace ?? UNKNOWN_TEXT,
    kubernetesVersion: targetRelease(settingsFor(db, release.at.source.file)).version,
    apiVersions: customApisOf(chart),
    values: values ?? dataForHelm(given.values),
  };
  return db.getOnce(renderingOf, JSON.stringify(request));
}

/** helm reads the disk, where a chart may be other than in an earlier revision. */
function isAsOnDisk(db: Database, chart: ChartContents): boolean {
  const present = chart.isLocal ? db.read(presentSide) : undefined;
  if (!present) return true;
  const textsOf = (each: ChartContents | undefined) => each && chartsFrom(each).map(({ files }) => [...files]);
  return sameData(textsOf(chart), textsOf(present.get(localChart, chart.path)));
}

/** Generated certificates and keys, and the checksums over them, differ from run to run. */
export const withoutRandomText = (text: string): string =>
  text.replace(/LS0tLS1CRUdJTi[\w+/=]+|(?<=checksum\S*: "?)[\da-f]{64}/g, '');

export function dataForHelm(node: Node): unknown {
  if (node.kind === 'list') return node.items.map(dataForHelm);
  if (node.kind === 'map') return Object.fromEntries(node.fields.map((field) => [field.name, dataForHelm(field)]));
  return node.isUnknown && node.text === '' ? UNKNOWN_TEXT : node.toJSON();
}

/** The lines in which a chart asks what the cluster serves. */
export const capabilityTestsOf = rememberEach((chart: ChartContents): string =>
  chartsFrom(chart)
    .flatMap(({ files }) => [...files.values()])
    .flatMap((text) => (text.includes('apabilities') ? text.split('\n') : []))
    .filter((line) => line.includes('apabilities'))
    .join('\n'),
);

/** An operator that a chart asks for is taken to be installed, or else switching on its objects would fail. */
export const customApisOf = rememberEach((chart: ChartContents): string[] => {
  const tests = capabilityTestsOf(chart);
  const spelt = tests.match(/(?<=")[\w-]+(\.[\w-]+)+\/v\w+(\/\w+)?(?=")/g) ?? [];
  const known = catalogKinds()
    .filter(({ group }) => tests.includes(`"${group}/`))
    .flatMap(({ group, kind, versions }) =>
      [...versions.keys()].flatMap((each) => [`${group}/${each}`, `${group}/${each}/${kind}`]),
    );
  const builtIn = new Set(builtInKinds().map(({ apiVersion }) => apiVersion.split('/')[0]));
  return [...new Set([...spelt, ...known])].filter(
    (api) => !builtIn.has(api.split('/')[0]) && !api.includes('openshift.io'),
  );
});
