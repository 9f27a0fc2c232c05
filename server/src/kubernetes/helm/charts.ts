import type { Database } from '../../project/database';
import { yamlDocuments } from '../../project/documents';
import { entryIn, foldersUpToRoot } from '../../project/files';
import { baseName, folderOf } from '../../project/paths';

/** The chart that helm is run on for a file: the nearest above it, or for a subchart its parent. */
export function chartToRender(db: Database, path: string): string | undefined {
  const isChart = (folder: string) => entryIn(db, folder, 'Chart.yaml') !== undefined;
  let chart = foldersUpToRoot(db, path).find(isChart);
  while (chart !== undefined && baseName(folderOf(chart)) === 'charts' && isChart(folderOf(folderOf(chart)))) chart = folderOf(folderOf(chart));
  const isLibrary = chart !== undefined && db.get(yamlDocuments, `${chart}/Chart.yaml`).some(({ root }) => root?.get('type')?.string === 'library');
  return isLibrary ? undefined : chart;
}
