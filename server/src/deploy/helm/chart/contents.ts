// A chart with its subcharts, from the repository, a folder of charts or the cache.
import type { Database } from '../../../project/database';
import { yamlDocuments } from '../../../project/documents';
import { textOf } from '../../../project/files';
import { entriesIn, filesBelow } from '../../../project/folders';
import { joinPath, relativePath } from '../../../project/paths';
import { defineQuery } from '../../../project/query';
import { settingsFor } from '../../../project/settings';
import { literalDialect } from '../../../text/dialects';
import type { Source } from '../../../text/source';
import type { Node } from '../../../text/tree';
import { isSound, type YamlDocument } from '../../../text/yaml/document';
import { parseYaml } from '../../../text/yaml/parse';
import { itemsAt, textAt } from '../../trees';
import type { Release } from '../release/model';
import { chartStore, fromHost, isChartText, isSchemaAddress, type ChartFiles } from '../store';
import { isChart } from './folders';

const MAX_SUBCHART_DEPTH = 6;
const NOT_ITS_OWN = /^(charts|node_modules)$|(^|\/)\./;

export interface ChartContents {
  /** Its folder or archive. */
  readonly path: string;
  readonly isLocal: boolean;
  readonly name: string;
  readonly version: string;
  readonly isLibrary: boolean;
  /** Without those of its subcharts. */
  readonly files: ChartFiles;
  /** Its `values.yaml`. */
  readonly defaults: Node | undefined;
  readonly subcharts: readonly Subchart[];
  /** The keys of the dependencies that it does not hold. */
  readonly missingSubcharts: readonly string[];
  /** Its defaults are broken, or it imports some from a subchart. */
  readonly hasUnknownDefaults: boolean;
}

export interface Subchart {
  /** Its alias or name, under which its values stand. */
  readonly key: string;
  readonly chart: ChartContents;
  /** The paths of the values that switch it on or off. */
  readonly conditions: readonly (readonly string[])[];
  readonly tags: readonly string[];
}

export function chartOf(db: Database, { folder, pin, at }: Release): ChartContents | undefined {
  if (folder !== undefined) return db.get(localChart, folder);
  const path = pin && fromHost(db, chartStore).find(pin, settingsFor(db, at.source.file).chartFolders ?? []);
  return path === undefined ? undefined : db.get(storedChart, path);
}

export const localChart = defineQuery('chart of the workspace', (db, folder: string) => chartInFolder(db, folder, 0));

const storedChart = defineQuery('stored chart', (db, path: string) =>
  chartInFiles(path, fromHost(db, chartStore).read(path)),
);

/** A chart and all below it. */
export function chartsFrom(chart: ChartContents): ChartContents[] {
  return [chart, ...chart.subcharts.flatMap((subchart) => chartsFrom(subchart.chart))];
}

const packagedSources = new WeakSet<Source>();

/** It stands in a chart from elsewhere, so nothing can be reported on it. */
export const isPackaged = ({ source }: Node): boolean => packagedSources.has(source);

export function documentsInChart(
  db: Database,
  chart: ChartContents,
  name: string,
): readonly YamlDocument[] | undefined {
  const path = joinPath(chart.path, `./${name}`);
  if (chart.isLocal) return textOf(db, path) === undefined ? undefined : db.get(yamlDocuments, path);
  const text = chart.files.get(joinPath('/', name).slice(1));
  return text === undefined ? undefined : packagedDocuments(path, text);
}

function packagedDocuments(path: string, text: string): readonly YamlDocument[] {
  const documents = parseYaml(path, text, literalDialect);
  for (const { source } of documents) packagedSources.add(source);
  return documents;
}

function chartInFolder(db: Database, path: string, depth: number): ChartContents | undefined {
  if (!isChart(db, path) || depth > MAX_SUBCHART_DEPTH) return undefined;
  const enters = (folder: string) => !NOT_ITS_OWN.test(relativePath(path, folder));
  const files = new Map<string, string>();
  for (const file of filesBelow(db, path, enters)) {
    const name = relativePath(path, file);
    const text = isChartText(name) ? textOf(db, file) : undefined;
    if (text !== undefined) files.set(name, text);
  }
  const documentsOf = (name: string) => db.get(yamlDocuments, `${path}/${name}`);
  const held = entriesIn(db, `${path}/charts`).flatMap(({ name, isFolder }) => {
    if (isFolder) return chartInFolder(db, `${path}/charts/${name}`, depth + 1) ?? [];
    return (name.endsWith('.tgz') && db.get(storedChart, `${path}/charts/${name}`)) || [];
  });
  return assembled({ path, isLocal: true, files }, documentsOf, held);
}

export function chartInFiles(path: string, all: ChartFiles | undefined, depth = 0): ChartContents | undefined {
  if (!all?.has('Chart.yaml') || depth > MAX_SUBCHART_DEPTH) return undefined;
  const [files, below] = [new Map<string, string>(), new Map<string, Map<string, string>>()];
  for (const [name, text] of all) {
    const [, folder, rest] = /^(charts\/[^/]+)\/(.+)$/.exec(name) ?? [];
    if (folder === undefined) files.set(name, text);
    else below.set(folder, (below.get(folder) ?? new Map<string, string>()).set(rest!, text));
  }
  const schemas = [...files].filter(([name]) => isSchemaAddress(name));
  const held = [...below].flatMap(
    ([folder, own]) => chartInFiles(`${path}/${folder}`, new Map([...own, ...schemas]), depth + 1) ?? [],
  );
  const documentsOf = (name: string) => packagedDocuments(`${path}/${name}`, files.get(name) ?? '');
  return assembled({ path, isLocal: false, files }, documentsOf, held);
}

function assembled(
  place: Pick<ChartContents, 'path' | 'isLocal' | 'files'>,
  documentsOf: (name: string) => readonly YamlDocument[],
  held: readonly ChartContents[],
): ChartContents {
  const mappingIn = (documents: readonly YamlDocument[]) => documents.find(({ root }) => root?.kind === 'map')?.root;
  const [description, requirements] = ['Chart.yaml', 'requirements.yaml'].map((name) => mappingIn(documentsOf(name)));
  const values = documentsOf('values.yaml');
  const dependencies = [...itemsAt(description, 'dependencies'), ...itemsAt(requirements, 'dependencies')];
  const declared = dependencies.map((dependency) => ({
    key: textAt(dependency, 'alias') || textAt(dependency, 'name'),
    chart: held.find(({ name }) => name === textAt(dependency, 'name')),
    conditions: (dependency.get('condition')?.text.split(',') ?? []).map((path) => path.trim().split('.')),
    tags: itemsAt(dependency, 'tags').map(({ text }) => text),
  }));
  const undeclared = held.filter((chart) => !declared.some((each) => each.chart?.name === chart.name));
  return {
    ...place,
    name: textAt(description, 'name'),
    version: textAt(description, 'version'),
    isLibrary: textAt(description, 'type') === 'library',
    defaults: mappingIn(values),
    subcharts: [
      ...declared.flatMap(({ chart, ...rest }) => (chart ? { chart, ...rest } : [])),
      ...undeclared.map((chart) => ({ key: chart.name, chart, conditions: [], tags: [] })),
    ],
    missingSubcharts: declared.flatMap(({ key, chart }) => (chart ? [] : key)),
    hasUnknownDefaults: !values.every(isSound) || dependencies.some((dependency) => dependency.get('import-values')),
  };
}
