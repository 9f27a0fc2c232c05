// The values that are judged on behalf of a file: those of its releases, or for a Chart.yaml the chart's own values files.
import { isPackaged, localChart } from '../../deploy/helm/chart/contents';
import { isChartFile } from '../../deploy/helm/chart/folders';
import { releasesAt } from '../../deploy/helm/release/usage';
import { givenValuesOf, type GivenValues } from '../../deploy/helm/values/given';
import { layersOfFile } from '../../deploy/helm/values/layers';
import { folderOf } from '../../project/paths';
import { renameKey } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { unsafeFix, type Fix, type RuleContext } from '../rule';

const VALUES_FILE = /^(ci\/[^/]+-values|values([-._][^/]+)?|[^/]+[-.]values)\.ya?ml$/;

export interface Subject extends GivenValues {
  readonly scope?: string | undefined;
}

export const hasValues = ({ db, file }: RuleContext): boolean => isChartFile(file) || releasesAt(db, file).length > 0;

/** Run it through `once`. */
export function subjectsOf({ db, file }: RuleContext): Subject[] {
  const chart = isChartFile(file) ? db.get(localChart, folderOf(file)) : undefined;
  if (chart && !chart.isLibrary)
    return [...chart.files.keys()]
      .filter((name) => VALUES_FILE.test(name) && !/schema|secret|template/i.test(name))
      .flatMap((name) => layersOfFile(db, `${chart.path}/${name}`))
      .flatMap((values) => (values ? { chart, values, isPartial: true, release: undefined } : []));
  return releasesAt(db, file).flatMap(({ release, scope }) => {
    const given = db.get(givenValuesOf, release);
    return given ? { ...given, scope } : [];
  });
}

export const isWritten = (node: Node | undefined): node is Node => node !== undefined && !isPackaged(node);

/** Undefined if `map` has that key already. */
export function renameTo(field: Node, meant: string | undefined, map: Node | undefined): Fix | undefined {
  return meant && !map?.field(meant) ? unsafeFix(`Rename to ${quote(meant)}`, renameKey(field, meant)) : undefined;
}

/** Without its version, so that an upgrade does not make an old finding new. */
export const chartLabel = ({ chart }: GivenValues): string => `chart ${quote(chart.name)}`;

export const pathLabel = (path: readonly string[]): string =>
  quote(path.map((step, i) => (/^\d+$/.test(step) ? `[${step}]` : i === 0 ? step : `.${step}`)).join(''));
