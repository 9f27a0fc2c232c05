// How charts and their subcharts lie in folders.
import type { Database } from '../../../project/database';
import { yamlDocuments } from '../../../project/documents';
import { entryIn, folderEntries, foldersUpToRoot, textOf } from '../../../project/files';
import { baseName, folderOf, joinPath } from '../../../project/paths';
import type { Node } from '../../../text/tree';

export const isChartFile = (path: string): boolean => path.endsWith('/Chart.yaml');

/** The chart that helm is run on for a file: the nearest above it, or for a subchart its parent. */
export function chartToRender(db: Database, path: string): string | undefined {
  const isChart = (folder: string) => entryIn(db, folder, 'Chart.yaml') !== undefined;
  const isSubchart = (folder: string) => baseName(folderOf(folder)) === 'charts' && isChart(folderOf(folderOf(folder)));
  let chart = foldersUpToRoot(db, path).find(isChart);
  while (chart !== undefined && isSubchart(chart)) chart = folderOf(folderOf(chart));
  return chart === undefined || descriptionOf(db, chart)?.get('type')?.string === 'library' ? undefined : chart;
}

/** helm calls a file by the names or aliases of its charts, as in `shop/charts/db/templates/a.yaml`. These need not be the folders'. */
export function fileInChart(db: Database, chart: string, name: string): string | undefined {
  const [, ...steps] = name.split('/');
  if (steps.includes('..')) return undefined;
  if (steps[0] === 'charts' && steps[1] !== undefined) {
    const subchart = subchartCalled(db, chart, steps[1]);
    return subchart && fileInChart(db, subchart, steps.slice(1).join('/'));
  }
  const path = joinPath(chart, steps.join('/'));
  return textOf(db, path) === undefined ? undefined : path;
}

/** Undefined for a packed one. */
function subchartCalled(db: Database, chart: string, alias: string): string | undefined {
  const dependency = descriptionOf(db, chart)
    ?.select('dependencies[]')
    .find((entry) => entry.get('alias')?.text === alias);
  const name = dependency?.get('name')?.text ?? alias;
  const folders = (db.get(folderEntries, `${chart}/charts`) ?? [])
    .filter(({ isFolder }) => isFolder)
    .map((entry) => `${chart}/charts/${entry.name}`);
  return folders.find((folder) => descriptionOf(db, folder)?.get('name')?.text === name);
}

function descriptionOf(db: Database, chart: string): Node | undefined {
  return db.get(yamlDocuments, `${chart}/Chart.yaml`).find(({ root }) => root)?.root;
}
