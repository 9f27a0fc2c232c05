import { roleOf } from '../../kubernetes/classify';
import { resourcesInTree } from '../../kubernetes/resource';
import { CONFIG_FILE_NAME } from '../../project/config-file';
import { baseName } from '../../project/paths';
import type { Schema } from '../../schema/schema';
import type { Site } from '../../schema/walk';
import { columnOf } from '../../text/lines';
import { renderString } from '../../text/edit/render';
import type { Completion, Cursor } from '../assistant';
import { isSetByServer, usualWordsAt } from './conventions';
import { ownerOf, siteOf } from './cursor';
import { describeField } from './descriptions';
import { draftAt, MARKER, type Draft } from './draft';
import { headerValues } from './kinds';
import { namesInScope } from './names';
import type { Suggestion } from './suggestion';

const HEADER = ['apiVersion', 'kind', 'metadata'];

export function complete(cursor: Cursor): Completion[] {
  const draft = baseName(cursor.file) === CONFIG_FILE_NAME ? undefined : draftAt(cursor);
  return draft && mayBeManifest(draft) ? completionsOf(suggestionsFor(cursor, draft), draft) : [];
}

export function completionsOf(suggestions: readonly Suggestion[], draft: Draft): Completion[] {
  const nearestOfEach = new Map(
    suggestions.toSorted((a, b) => (b.rank ?? 0) - (a.rank ?? 0)).map((suggestion) => [suggestion.value, suggestion]),
  );
  return [...nearestOfEach.values()].map(({ value, schema, ...suggestion }) => ({
    ...suggestion,
    label: String(value),
    replaces: draft.word,
    text: spelled(value, draft) + (suggestion.kind === 'field' ? afterKey(schema, draft) : ''),
  }));
}

/** A document that is only just begun has no role yet. */
function mayBeManifest({ document }: Draft): boolean {
  const role = roleOf(document);
  const fields = document.root?.fields ?? [];
  if (role !== 'other') return role === 'manifest';
  const isTypingHeader =
    fields.some(({ name, text }) => text === MARKER && HEADER.includes(name)) &&
    fields.some(({ name }) => name === 'metadata');
  return isTypingHeader || (fields.length > 0 && fields.every(({ name }) => name === MARKER || HEADER.includes(name)));
}

function suggestionsFor(cursor: Cursor, draft: Draft): Suggestion[] {
  const { node, isKey, document } = draft;
  const resource = ownerOf(node, resourcesInTree(document.root!));
  if (!resource) return [];
  const isTopLevel = node.parent === resource.root;
  if (!isKey && isTopLevel && (node.name === 'kind' || node.name === 'apiVersion'))
    return headerValues(cursor, resource, node.name);
  const site = siteOf(cursor, resource, isKey ? node.parent : node);
  const own = site ? suggestionsAt(site, draft) : [];
  const header = isKey && isTopLevel && !site ? HEADER.filter((name) => !resource.root.field(name)) : [];
  return [
    ...own,
    ...header.map((value): Suggestion => ({ value, kind: 'field' })),
    ...namesInScope(cursor, draft, resource),
  ];
}

/** What the schema allows at a place. */
export function suggestionsAt(site: Site, draft: Draft): Suggestion[] {
  return draft.isKey && site.schema.type === 'object' ? fieldsOf(site) : choicesOf(site, draft);
}

function fieldsOf(site: Site): Suggestion[] {
  const { node, schema: owner } = site;
  const usualKeys = owner.values ? usualWordsAt(site).map((name) => [name, owner.values!] as const) : [];
  const absent = [...Object.entries(owner.fields ?? {}), ...usualKeys].filter(
    ([name]) => !node.field(name) && !isSetByServer(site, name),
  );
  return absent.map(([name, schema]) => {
    const rank = owner.required?.includes(name) ? 0 : 1;
    return { value: name, schema, kind: 'field', rank, ...describeField(owner, name, schema) };
  });
}

/** A word after a dash was taken for a key, but in a list of scalars it is a value. */
function choicesOf(site: Site, { isKey }: Draft): Suggestion[] {
  const { schema, parent } = site;
  if (isKey && parent?.node.kind !== 'list') return [];
  const usual = schema.type === 'string' ? usualWordsAt(site) : [];
  const choices = (schema.enum ?? (schema.type === 'boolean' ? [true, false] : usual)) as Suggestion['value'][];
  const scalars = choices.filter((value) => value !== '' && typeof value !== 'object');
  return scalars.map((value) => ({ value, kind: 'value', detail: value === schema.default ? 'default' : undefined }));
}

function spelled(value: Suggestion['value'], { isQuoted, original }: Draft): string {
  if (typeof value !== 'string') return String(value);
  return isQuoted ? JSON.stringify(value).slice(1, -1) : renderString(value, original.dialect);
}

function afterKey(schema: Schema | undefined, { needsColon, isQuoted, node, original, word }: Draft): string {
  if (!needsColon || isQuoted) return '';
  if (node.parent?.style === 'flow' || (schema?.type !== 'object' && schema?.type !== 'array')) return ': ';
  const indentation = ' '.repeat(columnOf(original.text, word.start - original.offset) + 2);
  return `:${original.text.includes('\r\n') ? '\r\n' : '\n'}${indentation}${schema.type === 'array' ? '- ' : ''}`;
}
