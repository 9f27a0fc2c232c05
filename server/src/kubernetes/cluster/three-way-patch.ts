// The patch of a client-side apply: all that the file holds, and the removal of what the last apply held and the file lacks.
import { memberSchema, type Schema } from '../../schema/schema';
import { isObject, type JsonObject } from '../../util/json';

/** A strategic merge patch; without a schema, a JSON merge patch. */
export function threeWayPatch(original: JsonObject, modified: JsonObject, schema: Schema | undefined): JsonObject {
  const patch = new Map<string, unknown>(Object.keys(original).map((name) => [name, null]));
  for (const [name, value] of Object.entries(modified)) {
    const before = Object.hasOwn(original, name) ? original[name] : undefined;
    const field = schema && memberSchema(schema, name);
    const entries =
      Array.isArray(value) && field?.patchStrategy?.includes('merge')
        ? listPatch(name, Array.isArray(before) ? before : [], value, field)
        : { [name]: isObject(value) ? mapPatch(before, value, field, field?.patchStrategy) : value };
    for (const [key, part] of Object.entries(entries)) patch.set(key, part);
  }
  return Object.fromEntries(patch);
}

function mapPatch(before: unknown, value: JsonObject, schema: Schema | undefined, strategy = ''): JsonObject {
  const patch = threeWayPatch(isObject(before) ? before : {}, value, schema);
  const kept = Object.keys(value).filter((name) => value[name] !== null);
  return strategy.includes('retainKeys') && kept.length > 0 ? { ...patch, $retainKeys: kept } : patch;
}

function listPatch(name: string, before: unknown[], items: unknown[], schema: Schema): JsonObject {
  const { mergeKey } = schema;
  if (mergeKey === undefined) {
    const dropped = before.filter((item) => !items.includes(item));
    return { [name]: items, ...(dropped.length > 0 && { [`$deleteFromPrimitiveList/${name}`]: dropped }) };
  }
  const keyOf = (item: unknown) => (isObject(item) ? item[mergeKey] : undefined);
  const keys = items.map(keyOf);
  const oldKeys = before.map(keyOf);
  // The server cannot pair such items, as with one port for both TCP and UDP, so the list goes as a whole.
  if (keys.includes(undefined) || [keys, oldKeys].some((each) => new Set(each).size < each.length))
    return { [name]: [...items, { $patch: 'replace' }] };
  const changed = (items as JsonObject[]).map((item) =>
    oldKeys.includes(keyOf(item))
      ? mapPatch(before[oldKeys.indexOf(keyOf(item))], item, schema.items, schema.patchStrategy)
      : item,
  );
  const dropped = oldKeys.filter((key) => key !== undefined && !keys.includes(key));
  return {
    [name]: [...changed, ...dropped.map((key) => ({ [mergeKey]: key, $patch: 'delete' }))],
    ...(keys.length > 0 && { [`$setElementOrder/${name}`]: keys.map((key) => ({ [mergeKey]: key })) }),
  };
}
