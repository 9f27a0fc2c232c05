import { fitsType } from '../../schema/fits-type';
import type { Schema, SchemaType } from '../../schema/schema';
import { sitesOf, type Site } from '../../schema/walk';
import { quoteScalar, replaceSpan, replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { octalFix } from '../api/constraints';
import { metadataSite } from '../api/kinds/metadata';
import { type Fix, type ReportFn, type ResourceContext, resourceRule, safeFix, unsafeFix } from '../rule';
import { configMapExample } from '../shared/examples';
import { ADD_SPACE, KEY_WITHOUT_SPACE, MISSING_SPACE } from '../yaml/slips';
import { base64Fix, reportBadEncodings, subjectOf } from './encodings';

export const wrongType = resourceRule({
  id: 'schema/wrong-type',
  severity: 'error',
  summary: 'A value has another type than its field takes, or is no quantity, base64 or time where it must be.',
  why:
    'The API server cannot decode the object. kubectl reads YAML 1.1, where a bare `yes`, `no`, `on`, `off`, `y` or `n` is a boolean ' +
    'and `1.10` a number; quotes make them strings.',
  prevents: [
    'cannot unmarshal bool into Go struct field',
    'cannot unmarshal number into Go struct field',
    'cannot unmarshal string into Go struct field',
    'quantities must match the regular expression',
    'illegal base64 data at input byte',
  ],
  fixes: 'safe',
  acceptsFragments: true,
  example: configMapExample(`
    data:
      send-digests: «yes»`),
  check(context) {
    reportWrongTypes(context.sites.length > 0 ? context.sites : sitesOfMetadata(context), context.report);
    reportBadEncodings(context);
  },
});

/** Every kind has the same metadata, so that much is known without a schema. */
function sitesOfMetadata(context: ResourceContext): Site[] {
  const metadata = metadataSite(context);
  return metadata ? sitesOf(context.resource.root, { type: 'object', fields: { metadata: metadata.schema } }) : [];
}

const EXPECTED: Record<SchemaType, string> = {
  object: 'a mapping',
  array: 'a list',
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  'int-or-string': 'a whole number or a string',
  quantity: 'a quantity',
  any: 'any value',
};
/** Types that take any JSON, whatever their schema says. */
const UNDECODED = /\.(RawExtension|FieldsV1)$/;
const GO_NAMES: Record<string, string> = { map: 'object', list: 'array', boolean: 'bool' };

export function reportWrongTypes(sites: readonly Site[], report: ReportFn): void {
  for (const site of sites) {
    const { node, schema } = site;
    if (fitsType(node, schema) || UNDECODED.test(schema.name ?? '')) continue;
    if (schema.type === 'object' && isKeyWithoutSpace(node)) {
      const spaced = node.source.text.slice(node.start, node.end).replace(':', ': ');
      const fix = unsafeFix(ADD_SPACE, replaceSpan(node, spaced));
      report(node, `${MISSING_SPACE.slice(0, -1)} (cannot unmarshal string).`, { fix });
    } else {
      const fact = `${subjectOf(site)} must be ${EXPECTED[schema.type]}, but ${whatItIs(site)}`;
      const error = `cannot unmarshal ${GO_NAMES[node.type] ?? node.type}`;
      report(node, `${fact} (${error}).${adviceOnVariable(node, schema)}`, { fix: fixFor(node, schema) });
    }
  }
}

/** `name:web` at the start of a line is one string to YAML. */
function isKeyWithoutSpace({ style, traits, text, source, start, keyStart, keyEnd }: Node): boolean {
  const key = style === 'plain' && !traits ? KEY_WITHOUT_SPACE.exec(text)?.[0] : undefined;
  if (key === undefined || !source.text.startsWith(key, start)) return false;
  return keyStart < 0 || source.text.slice(keyEnd, start).includes('\n');
}

function whatItIs({ node, schema: { type } }: Site): string {
  if (node.kind !== 'scalar') return `this is ${show(node)}`;
  const isTooLarge = Number.isInteger(node.number) && (type === 'integer' || type === 'int-or-string');
  return `${show(node)} is ${isTooLarge ? 'too large' : `a ${node.type}`}`;
}

function adviceOnVariable({ source, start, end, traits }: Node, { type }: Schema): string {
  return type === 'string' && traits?.derived && source.text.slice(start, end).includes('${')
    ? ' Flux fills in the variable after Kustomize has dropped any quotes: put the quotes into its value.'
    : '';
}

export function fixFor(node: Node, { type, format, items, enum: choices }: Schema): Fix | undefined {
  if (node.traits?.aliasOf || node.traits?.tag || node.traits?.derived) return undefined;
  if (type === 'string' && node.kind === 'scalar') {
    // In quotes, 5432 would pass for base64 and mean other bytes.
    if (format === 'byte') return base64Fix(node);
    return !choices || choices.includes(node.text) ? safeFix('Put the value in quotes', quoteScalar(node)) : undefined;
  }
  if (type === 'array' && items && items.type !== 'object' && fitsType(node, items)) {
    return unsafeFix('Make it a list of one item', replaceValue(node, [node]));
  }
  const text = node.string ?? '';
  // Without its quotes, "400" is decimal and means the mode 0620.
  if (type === 'integer' && /mode$/i.test(node.name ?? '') && /^0?[0-7]{3}$/.test(text)) return octalFix(node);
  const isQuoted =
    (type === 'integer' && /^(0|-?[1-9]\d{0,8})$/.test(text)) || (type === 'boolean' && /^(true|false)$/i.test(text));
  return isQuoted
    ? safeFix('Remove the quotes', replaceValue(node, JSON.parse(text.toLowerCase()) as number | boolean))
    : undefined;
}
