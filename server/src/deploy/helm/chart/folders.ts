// How charts and their subcharts lie in folders.
import type { Database } from '../../../project/database';
import { entryIn, foldersUpToRoot, textOf } from '../../../project/files';
import { firstRootIn, folderNamesIn } from '../../../project/folders';
import { baseName, folderOf, joinPath } from '../../../project/paths';
import { itemsAt } from '../../trees';

export const isChartFile = (path: string): boolean => path.endsWith('/Chart.yaml');

export const isChart = (db: Database, folder: string): boolean => entryIn(db, folder, 'Chart.yaml') !== undefined;

/** The chart that helm is run on for a file: the nearest above it, or for a subchart its parent. */
export function chartToRender(db: Database, path: string): string | undefined {
  const isSubchart = (folder: string) =>
    baseName(folderOf(folder)) === 'charts' && isChart(db, folderOf(folderOf(folder)));
  let chart = foldersUpToRoot(db, path).find((folder) => isChart(db, folder));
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
  const dependency = itemsAt(descriptionOf(db, chart), 'dependencies').find(
    (entry) => entry.get('alias')?.text === alias,
  );
  const name = dependency?.get('name')?.text ?? alias;
  const folders = folderNamesIn(db, `${chart}/charts`).map((folder) => `${chart}/charts/${folder}`);
  return folders.find((folder) => descriptionOf(db, folder)?.get('name')?.text === name);
}

const descriptionOf = (db: Database, chart: string) => firstRootIn(db, `${chart}/Chart.yaml`);
