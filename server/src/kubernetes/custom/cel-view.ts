// How a CRD's rules see its schema and its values.
import { decodeBase64 } from '../../values/base64';
import type { Node } from '../../text/tree';
import { unorderedLists } from '../cel/calls';
import { converted } from '../cel/library';
import { objects } from '../cel/members';
import { KEYWORDS, RESERVED_WORDS } from '../cel/syntax';
import { DYN, objectType, typeNamed, UNSURE, type CelType } from '../cel/types';
import { listOf, mapOf, unknownValue, type Value } from '../cel/values';
import type { CustomSchema } from './schema';

const STRING = typeNamed('string');
const SCALARS: Readonly<Record<string, string>> = { integer: 'int', number: 'double', boolean: 'bool' };
const FORMATS = new Map([
  ['byte', 'bytes'],
  ['duration', 'duration'],
  ['date', 'timestamp'],
  ['date-time', 'timestamp'],
]);
const ESCAPES: Readonly<Record<string, string>> = {
  __: '__underscores__',
  '.': '__dot__',
  '-': '__dash__',
  '/': '__slash__',
};

/** Undefined for a value without a type, which rules cannot see. */
export function celTypeOf(schema: CustomSchema): CelType | undefined {
  const { type, items, additionalProperties } = schema;
  if (type === 'any')
    return schema.flag('x-kubernetes-preserve-unknown-fields') && !schema.node.get('type') ? undefined : UNSURE;
  if (type === 'int-or-string') return DYN;
  if (type === 'string') return typeNamed(FORMATS.get(schema.format ?? '') ?? 'string');
  if (type === 'array' || (type === 'object' && additionalProperties)) {
    const member = type === 'array' ? items : additionalProperties;
    const memberType = member ? celTypeOf(member) : UNSURE;
    return memberType && (type === 'array' ? typeNamed('list', memberType) : typeNamed('map', STRING, memberType));
  }
  if (type !== 'object') return typeNamed(SCALARS[type]!);
  return schema.node.get('properties')?.isUnknown ? UNSURE : objectType(() => fieldTypes(schema));
}

function* fieldTypes(schema: CustomSchema): Iterable<[string, CelType]> {
  for (const [name, property] of schema.properties) {
    const type = celTypeOf(property);
    if (!type) continue;
    yield [name.replace(/__|[./-]/g, (part) => ESCAPES[part]!), type];
    if (RESERVED_WORDS.test(name) || KEYWORDS.test(name)) yield [`__${name}__`, type];
  }
  if (!schema.isResource) return;
  const own = schema.properties.get('metadata');
  yield ['apiVersion', STRING];
  yield ['kind', STRING];
  yield ['metadata', objectType(() => [...(own ? fieldTypes(own) : []), ['name', STRING], ['generateName', STRING]])];
}

/** Converts each value once, however many rules above it read it. */
export class CelValues {
  private readonly known = new Map<Node, Value>();

  of(node: Node, schema: CustomSchema | undefined): Value {
    if (node.kind === 'scalar') return scalarOf(node, schema);
    let value = this.known.get(node);
    if (value === undefined)
      this.known.set(node, (value = node.kind === 'list' ? this.list(node, schema) : this.map(node, schema)));
    return value;
  }

  private list(node: Node, schema: CustomSchema | undefined): Value {
    const list = listOf(node.items.map((item) => this.of(item, schema?.items)));
    if (schema?.listType === 'set' || schema?.listType === 'map') unorderedLists.add(list);
    return list;
  }

  private map(node: Node, schema: CustomSchema | undefined): Value {
    if (node.hasUnknownKey) return unknownValue();
    const entries = node.fields.map((field) => [field.name, this.of(field, schema?.member(field.name))] as const);
    // The server makes up the name before it validates.
    if (node.name === 'metadata' && node.get('generateName') && !node.get('name'))
      entries.push(['name', unknownValue()]);
    const map = mapOf(entries);
    if (!schema?.additionalProperties) objects.add(map);
    return map;
  }
}

function scalarOf(node: Node, schema: CustomSchema | undefined): Value {
  const { value } = node;
  if (value === undefined) return unknownValue();
  if (typeof value === 'number') return schema?.type !== 'number' && Number.isInteger(value) ? BigInt(value) : value;
  const type = typeof value === 'string' && schema?.type === 'string' ? FORMATS.get(schema.format ?? '') : undefined;
  if (type === undefined) return value;
  const text = schema!.format === 'date' ? `${node.text}T00:00:00Z` : node.text;
  return (type === 'bytes' ? decodeBase64(text) : converted(type, text)) ?? unknownValue();
}
