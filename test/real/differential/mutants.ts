// Puts one fault into a valid object. The schema says which fields could be added, and of what type.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { builtInKind, builtInType } from '../../../server/src/schema/pack';
import { memberSchema } from '../../../server/src/schema/schema';
import { RESOURCE_NAMES, valuesFor, wrongKeys } from './wrong-values';

const CORPUS = join(__dirname, 'corpus');
const NEWEST_SERVER = '1.34';
/** The server fills these in itself. */
const MANAGED = /^(apiVersion|kind|status|(.*\.)?metadata\.(managedFields|resourceVersion|selfLink|uid|deletion\w+))$/;

const isMap = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

export function readCorpus() {
  return readdirSync(CORPUS)
    .sort()
    .flatMap((name) => parseAllDocuments(readFileSync(join(CORPUS, name), 'utf8')).map((document) => document.toJS()));
}

/** Every { place, fault, make() } of some objects. Like fields of like types have the same place. */
export function mutationsOf(objects) {
  const slots = objects.flatMap((object) =>
    slotsIn(object, object, builtInType(builtInKind(object.apiVersion, object.kind)!.typeName, NEWEST_SERVER), []),
  );
  const seen = new Map();
  for (const { place, schema, value } of slots.filter((slot) => slot.value !== undefined)) {
    const key = schema.name ?? place;
    seen.set(key, (seen.get(key) ?? new Map()).set(JSON.stringify(value), value));
  }
  return slots.flatMap((slot) => {
    const elsewhere = [...(seen.get(slot.schema.name ?? slot.place)?.values() ?? [])].slice(0, 6);
    return changesAt(slot, elsewhere).map(([fault, change]) => ({
      place: slot.place,
      fault,
      where: `${slot.object.kind} ${slot.object.metadata.name} ${slot.path.join('.')}`,
      make() {
        const copy = structuredClone(slot.object);
        change(
          slot.path.slice(0, -1).reduce((value, step) => value[step], copy),
          slot.path.at(-1),
        );
        return copy;
      },
    }));
  });
}

/** The values below `holder`, and the fields that it could have but has not. */
function slotsIn(object, holder, schema, path, holderPlace = '') {
  const keys = Array.isArray(holder)
    ? [...holder.keys()]
    : [...new Set([...Object.keys(holder), ...Object.keys(schema.fields ?? {})])];
  return keys.flatMap((key) => {
    const own = schema.items ?? memberSchema(schema, String(key));
    const here = [...path, key];
    const value = holder[key];
    if (!own || (value === undefined && MANAGED.test(here.join('.'))) || /^(apiVersion|kind)$/.test(here.join('.')))
      return [];
    const place = schema.fields ? `${schema.name}.${key}` : `${holderPlace}[]`;
    const slot = { object, path: here, value, schema: own, holder, isFreeKey: schema.values !== undefined, place };
    return typeof value === 'object' ? [slot, ...slotsIn(object, value, own, here, place)] : [slot];
  });
}

/** Lists [description, change(holder, key)]. */
function changesAt({ path, value, schema, holder, isFreeKey }, elsewhere) {
  const field = path.findLast((step) => typeof step === 'string');
  const set = (other) => [`set to ${JSON.stringify(other)}`, (parent, key) => (parent[key] = structuredClone(other))];
  const rename = (name) => [
    `renamed to "${name}"`,
    (parent, key) => delete Object.assign(parent, { [name]: parent[key] })[key],
  ];
  const values = [...valuesFor(schema, field, value), ...elsewhere];
  if (value === undefined) {
    const items = schema.items
      ? valuesFor(schema.items, field, undefined)
          .slice(0, 25)
          .map((item) => [item])
      : [];
    const entries = schema.values ? [{ 'a b': '1' }, { cpu: '-1' }, { cpu: '1' }] : [];
    return [...values, ...items, ...entries].map(set);
  }
  const changes = [...values, isMap(value) ? [value] : typeof value === 'string' ? true : 'text']
    .filter((other) => other !== value)
    .map(set);
  if (Array.isArray(holder)) {
    return [
      ...changes,
      set(null),
      ['repeated', (list, index) => list.push(structuredClone(list[index]))],
      ['dropped', (list, index) => list.splice(index, 1)],
    ];
  }
  const names = isFreeKey ? (schema.type === 'quantity' ? RESOURCE_NAMES : wrongKeys(field)) : [field.slice(0, -1)];
  return [...changes, ['dropped', (parent, key) => delete parent[key]], ...names.map(rename)];
}

/** The same seed gives the same choice. Each place is as likely as any other, however often it occurs and however many values fit it. */
export function sample(mutations, count, seed) {
  let state = Math.imul(seed, 0x9e3779b1) >>> 0;
  const below = (limit) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  const byPlace = new Map();
  for (const mutation of mutations) {
    if (!byPlace.has(mutation.place)) byPlace.set(mutation.place, []);
    byPlace.get(mutation.place).push(mutation);
  }
  const places = [...byPlace.values()];
  const chosen = new Set<(typeof mutations)[number]>();
  while (chosen.size < Math.min(count, mutations.length)) {
    const candidates = places[below(places.length)];
    chosen.add(candidates[below(candidates.length)]);
  }
  return [...chosen];
}
