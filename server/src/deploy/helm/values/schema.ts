// A chart's values.schema.json.
import type { Schema, SchemaDraft } from '@cfworker/json-schema';
import { jsonSchemaLibrary } from '../../../libraries';
import { rememberEach } from '../../../util/memo';
import { chartsFrom, type ChartContents } from '../chart/contents';
import { isSchemaAddress } from '../store';

const FILE = 'values.schema.json';
const DRAFTS = ['4', '2019-09', '2020-12'] as const;

export type { Schema };

export interface ValuesSchema {
  readonly root: Schema;
  readonly draft: SchemaDraft;
  /** By URL: its parts, and those of the other schemas that the chart and its subcharts hold or were downloaded with. */
  readonly parts: Record<string, Schema | boolean>;
}

/** Undefined if it has none. */
export const valuesSchemaOf = rememberEach((chart: ChartContents): ValuesSchema | 'unreadable' | undefined => {
  const text = chart.files.get(FILE);
  if (text === undefined) return undefined;
  const parts: ValuesSchema['parts'] = Object.create(null) as ValuesSchema['parts'];
  try {
    const root = parseSchema(text);
    jsonSchemaLibrary().dereference(root, parts, new URL(`chart:///${FILE}`));
    if (refersOutside(text)) addNeighbours(chart, parts);
    const stated = String(root.$schema ?? referredBy({ parts }, root)?.$schema).replace('-0', '-');
    return { root, parts, draft: DRAFTS.find((draft) => stated.includes(draft.replace('-0', '-'))) ?? '7' };
  } catch {
    return 'unreadable';
  }
});

/** The addresses that the schemas of a chart and of its subcharts refer to, and that are not at hand. */
export function lackingSchemasOf(chart: ChartContents): string[] {
  const lacking = chartsFrom(chart).flatMap((each) => {
    const schema = valuesSchemaOf(each);
    if (typeof schema !== 'object') return [];
    const addresses = Object.values(schema.parts).map((part) => isSchema(part) && part.__absolute_ref__?.split('#')[0]);
    return addresses.flatMap((address) =>
      address && isSchemaAddress(address) && !(address in schema.parts) ? address : [],
    );
  });
  return [...new Set(lacking)];
}

const refersOutside = (text: string) => /"\$ref"\s*:\s*"[^#]/.test(text);

/** A reference to the address at which a subchart's schema is published means that schema, and the files beside it. */
function addNeighbours(chart: ChartContents, parts: ValuesSchema['parts']): void {
  for (const each of chartsFrom(chart)) {
    const id = /"\$id"\s*:\s*"(https?:[^"]+)"/.exec(each.files.get(FILE) ?? '')?.[1];
    for (const [name, text] of id !== undefined || each === chart ? each.files : []) {
      if (!(name.endsWith('.json') || isSchemaAddress(name)) || (each === chart && name === FILE)) continue;
      try {
        const address = new URL(name, id ?? 'chart:///');
        Object.assign(parts, { ...jsonSchemaLibrary().dereference(parseSchema(text), undefined, address), ...parts });
      } catch {
        // It is no schema, and what refers to it stays unknown.
      }
    }
  }
}

/** Without what helm judges differently from release to release, or from JavaScript. */
function parseSchema(text: string): Schema {
  const needsIds = refersOutside(text);
  return JSON.parse(text, (key, value: unknown) => {
    if (typeof value !== 'string') return value;
    const isLeftOut = key === 'format' || (key === '$id' && !needsIds) || (key === 'pattern' && !isPortable(value));
    return isLeftOut ? undefined : value;
  }) as Schema;
}

function isPortable(pattern: string): boolean {
  try {
    // Go takes linear time over a repeated repetition, and JavaScript may never finish.
    return new RegExp(pattern, 'u') instanceof RegExp && !/\[:\w+:\]|[*+]\??\)[*+{]/.test(pattern);
  } catch {
    return false;
  }
}

export function referredBy({ parts }: Pick<ValuesSchema, 'parts'>, schema: Schema): Schema | undefined {
  const part = schema.$ref === undefined ? undefined : parts[schema.__absolute_ref__ ?? schema.$ref];
  return typeof part === 'object' ? part : undefined;
}

/** All that may describe the value at a path, in any of its forms. */
export function schemasAt(chart: ChartContents, path: readonly string[]): Schema[] {
  const subchart = chart.subcharts.find(({ key }) => key === path[0])?.chart;
  const below = subchart ? schemasAt(subchart, path.slice(1)) : [];
  const schema = valuesSchemaOf(chart);
  if (typeof schema !== 'object') return below;
  const withForms = (some: unknown[]) => {
    const all = new Set(some.filter(isSchema));
    for (const each of all)
      for (const form of [referredBy(schema, each), each.allOf, each.anyOf, each.oneOf, each.then, each.else].flat())
        if (isSchema(form)) all.add(form);
    return [...all];
  };
  const member = ({ properties, patternProperties = {}, additionalProperties, items }: Schema, step: string) =>
    properties?.[step] ?? [...Object.values(patternProperties), additionalProperties, items];
  const own = path.reduce(
    (above, step) => withForms(above.flatMap((each) => member(each, step))),
    withForms([schema.root]),
  );
  return [...own, ...below];
}

const isSchema = (value: unknown): value is Schema => typeof value === 'object' && value !== null;

export const propertiesOf = (schemas: readonly Schema[]): string[] => [
  ...new Set(schemas.flatMap(({ properties = {} }) => Object.keys(properties))),
];
