// The values that a chart is given, and what helm makes of them with the chart's own.
import { defineQuery } from '../../../project/query';
import { derive, renamed, withChildren, withField } from '../../../text/derive';
import type { Node } from '../../../text/tree';
import { chartOf, documentsInChart, type ChartContents, type Subchart } from '../chart/contents';
import type { Release } from '../release/model';
import { layersOfDocuments, mergedLayers, mergedValues } from './layers';

export interface GivenValues {
  readonly chart: ChartContents;
  /** A mapping, without the chart's defaults. */
  readonly values: Node;
  /** Further values may come from out of view. */
  readonly isPartial: boolean;
  /** Undefined for a values file of the chart itself. */
  readonly release: Release | undefined;
}

/** Undefined if the chart is not at hand. */
export const givenValuesOf = defineQuery('values of a release', (db, release: Release): GivenValues | undefined => {
  const chart = chartOf(db, release);
  if (!chart) return undefined;
  const ofChart = (release.chartValuesFiles ?? [])
    .filter((name) => !/^(\.\/)?values\.yaml$/.test(name))
    .flatMap((name) => layersOfDocuments(documentsInChart(db, chart, name)));
  const layers = [...ofChart, ...release.layers];
  return { chart, values: mergedLayers(layers, release.at), isPartial: layers.includes(undefined), release };
});

/** With the defaults of the chart and of its subcharts. A null removes a default. */
export function withDefaults(chart: ChartContents, values: Node): Node {
  let merged = overDefaults(chart.defaults, values);
  const globals = merged.get('global');
  for (const { key, chart: subchart } of chart.subcharts) {
    const own = merged.get(key) ?? derive({}, merged);
    if (own.kind !== 'map') continue;
    const given = globals ? withField(own, 'global', mergedValues(own.get('global'), globals)) : own;
    merged = withField(merged, key, withDefaults(subchart, given));
  }
  return merged;
}

function overDefaults(defaults: Node | undefined, values: Node): Node {
  if (defaults?.kind !== 'map' || values.kind !== 'map' || defaults === values) return values;
  const given = values.fields.filter(({ isNull, name }) => !isNull || !defaults.get(name));
  return withChildren(values, [
    ...defaults.fields.filter(({ name }) => !values.field(name)),
    ...given.map((field) => renamed(overDefaults(defaults.field(field.name), field), field.name)),
  ]);
}

/** `values` are the parent's, with defaults. One whose switch is filled in later counts as off. */
export function isEnabled({ conditions, tags }: Subchart, values: Node): boolean {
  const decisive = conditions
    .map((path) => values.at(...path))
    .find((node) => node?.isUnknown || node?.type === 'boolean');
  if (decisive) return decisive.boolean === true;
  const switches = tags.flatMap((tag) => values.at('tags', tag) ?? []);
  return switches.length === 0 || switches.some(({ boolean }) => boolean);
}

/** Through lists too, and to a null. */
export function valueAt(values: Node | undefined, path: readonly string[]): Node | undefined {
  return path.reduce((node, step) => (node?.kind === 'list' ? node.items[Number(step)] : node?.field(step)), values);
}

/** Charts print what stands under these keys without looking at it. */
const PASSED_ON = /(env|environment|args|command|annotations)$/i;

/** Whether a template may decide by a placeholder, or turn one into other text. */
export function mayDependOnUnknown(node: Node): boolean {
  return (
    node.isUnknown || node.children.some((child) => !PASSED_ON.test(child.name ?? '') && mayDependOnUnknown(child))
  );
}
