// Finds the level that was left out above a field, as `securityContext` is above a container's `runAsUser`.
import { fieldSchema, type Schema } from '../../schema/schema';
import type { Change } from '../../text/edit/changes';
import { declaring, moveField, renameKey, type Edits } from '../../text/edit/edits';
import { columnOf, lineEnd } from '../../text/lines';
import { shiftLines } from '../../text/edit/render';
import type { Field } from '../../text/tree';
import { hasShapeOf, type StrayField } from './stray-fields';

/** So many types have these that a match means nothing. */
const COMMON_NAMES =
  /^(apiVersion|enabled|key|kind|metadata|mode|name|namespace|path|port|selector|spec|status|type|value)$/;

/** Maps with free keys, by the type that holds them, and the keys that give them away. */
const FREE_MAPS: readonly { type: RegExp; keys: RegExp; level: string }[] = [
  { type: /\.LabelSelector$/, keys: /^(?!match)/, level: 'matchLabels' },
  { type: /ResourceRequirements$/, keys: /^(cpu|memory|storage|ephemeral-storage)$/, level: 'requests' },
];

export function missingLevel({ field, site }: StrayField): { level: string; edits: Edits } | undefined {
  const { node, schema } = site;
  const freeMap = FREE_MAPS.find(
    ({ type, keys }) => field.kind === 'scalar' && type.test(schema.name ?? '') && keys.test(field.name),
  );
  const unwritten = Object.entries(schema.fields ?? {}).filter(
    ([name, inner]) => !node.field(name) && holds(inner, field),
  );
  const level = freeMap?.level ?? (unwritten.length === 1 ? unwritten[0]![0] : undefined);
  if (level === undefined || field.isNull) return undefined;
  const written = node.field(level);
  if (written) return { level, edits: written.field(field.name) ? undefined : moveField(field, written) };
  const changes: Change[] = [
    { is: 'rename', node: field, name: level },
    { is: 'replace', node: field, value: { [field.name]: field } },
  ];
  return { level, edits: declaring(changes, nestField(field, level)) };
}

function holds(schema: Schema, field: Field): boolean {
  const own = schema.type === 'object' && !COMMON_NAMES.test(field.name) ? fieldSchema(schema, field.name) : undefined;
  return own !== undefined && hasShapeOf(field, own);
}

/** Writes `level` in the field's place, and the field below it. */
function nestField(field: Field, level: string): Edits {
  const { text } = field.source;
  const { keyStart } = field;
  const isFlow = field.parent?.style === 'flow';
  const end = isFlow ? field.end : lineEnd(text, field.end);
  const written = text.slice(keyStart, end);
  const nested = isFlow ? ` {${written}}` : `\n${' '.repeat(columnOf(text, keyStart) + 2)}${shiftLines(written, 2)}`;
  return renameKey(field, level)?.map((key) => ({ ...key, end, text: `${key.text}:${nested}` }));
}
