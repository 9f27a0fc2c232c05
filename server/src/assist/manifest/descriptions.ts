// What hover and completion say about a field.
import { onFirstUse } from '../../libraries';
import type { Schema } from '../../schema/schema';
import { escapeMarkdown } from '../../text/wording';

const builtInDescriptions = onFirstUse(
  () => require('../../../data/descriptions.json') as Record<string, Record<string, string>>,
);

const TYPE_WORDS: Partial<Record<Schema['type'], string>> = { 'int-or-string': 'integer or string', any: 'any value' };

export function describeField(owner: Schema, name: string, schema: Schema): { detail: string; markdown: string } {
  const detail = typeOf(schema) + (owner.required?.includes(name) ? ', required' : '');
  return { detail, markdown: documentationOf(schema, owner, name) };
}

/** Such as `list of Container`. */
function typeOf(schema: Schema): string {
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  if (schema.values && !schema.fields) return `map of ${typeOf(schema.values)}`;
  const own = schema.name?.split('.').at(-1) ?? TYPE_WORDS[schema.type] ?? schema.type;
  return schema.type === 'string' && schema.format
    ? `${own} (${schema.format === 'byte' ? 'base64' : schema.format})`
    : own;
}

/** Markdown on a field of `owner`, or without one on a whole kind. */
export function documentationOf(schema: Schema, owner?: Schema, field = ''): string {
  const choices = (schema.enum ?? schema.items?.enum)?.filter((choice) => choice !== '').map(spelled);
  const description = schema.description ?? builtInDescription(owner, field) ?? builtInDescription(schema, '');
  const paragraphs = [
    ...(description?.split(/\n\s*\n|\n(?=\s*[-*] )| {2,}(?=[-*] )/) ?? []),
    ...(choices?.length ? [`One of: ${choices.join(', ')}`] : []),
    ...(schema.default === undefined ? [] : [`Default: ${spelled(schema.default)}`]),
  ];
  return paragraphs.map((paragraph) => escapeMarkdown(paragraph.replace(/\s+/g, ' ').trim())).join('\n\n');
}

function spelled(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** The client calls `core.v1.Pod` V1Pod, and puts the group in front only where two groups share a name. */
function builtInDescription(type: Schema | undefined, field: string): string | undefined {
  const [group, version, name] = type?.name?.split('.') ?? [];
  if (!group || !version || !name) return undefined;
  const capitalised = (word: string) => word[0]!.toUpperCase() + word.slice(1);
  const classes = [version, 'v1'].flatMap((each) => [
    capitalised(group) + capitalised(each) + name,
    capitalised(each) + name,
  ]);
  const fields = classes.map((each) => builtInDescriptions()[each]).find(Boolean);
  return fields && Object.hasOwn(fields, field) ? fields[field] : undefined;
}
