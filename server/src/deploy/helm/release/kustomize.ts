// The release of an entry of `helmCharts`, or of a HelmChartInflationGenerator.
import type { Database } from '../../../project/database';
import { joinPath } from '../../../project/paths';
import type { Node } from '../../../text/tree';
import type { Plan } from '../../kustomize/kustomization';
import { itemsAt, textAt } from '../../trees';
import { isChart } from '../chart/folders';
import { layersOfFile, layersOfMapping } from '../values/layers';
import { pinInRepository, type Release } from './model';

export function kustomizeRelease(db: Database, { folder, root }: Plan, entry: Node): Release | undefined {
  const at = entry.get('name');
  if (at?.string === undefined) return undefined;
  const [name, version, repository] = [at.text, entry.get('version'), entry.get('repo')];
  const home = joinPath(folder, textAt(entry, 'chartHome') || textAt(root, 'helmGlobals', 'chartHome') || 'charts');
  const wanted = joinPath(home, repository && version ? `./${name}-${version.text}/${name}` : `./${name}`);
  const local = isChart(db, wanted) ? wanted : undefined;
  const fileAt = (file: Node) => layersOfFile(db, file.string && joinPath(folder, file.string));
  const [file, inline] = [entry.select('valuesFile').flatMap(fileAt), layersOfMapping(entry.get('valuesInline'))];
  const merge = textAt(entry, 'valuesMerge');
  const own =
    merge === 'merge' ? [...inline, ...file] : merge === 'replace' && inline.length > 0 ? inline : [...file, ...inline];
  const isPinned = local === undefined && repository !== undefined && !version?.isUnknown;
  return {
    at,
    folder: local,
    pin: isPinned ? pinInRepository(repository.string, name, version?.text ?? '') : undefined,
    name: entry.get('releaseName') ? entry.get('releaseName')!.string : 'release-name',
    namespace: (entry.get('namespace') ?? root.get('namespace'))?.string,
    layers: [...own, ...itemsAt(entry, 'additionalValuesFiles').flatMap(fileAt)],
    skipsCrds: entry.get('includeCRDs')?.boolean !== true,
  };
}
