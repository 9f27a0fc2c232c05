import type { Schema, SchemaType } from '../../schema/schema';
import { nameOf, sitesOf, type Site } from '../../schema/walk';
import { quoteScalar, replaceSpan, replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { metadataSite } from '../api/kinds/metadata';
import { resourceRule, safeFix, unsafeFix, type Fix, type ResourceContext, type RuleContext } from '../rule';
import { configMapExample } from '../shared/examples';
import { ADD_SPACE, KEY_WITHOUT_SPACE, MISSING_SPACE } from '../yaml/slips';
import { reportBadEncodings } from './encodings';
import { fitsType } from '../../schema/fits-type';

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

export function reportWrongTypes(sites: readonly Site[], report: RuleContext['report']): void {
  for (const site of sites) {
    const { node, schema } = site;
    if (fitsType(node, schema) || UNDECODED.test(schema.name ?? '')) continue;
    const key =
      schema.type === 'object' && node.style === 'plain' && !node.traits
        ? KEY_WITHOUT_SPACE.exec(node.text)?.[0]
        : undefined;
    if (
      key !== undefined &&
      node.source.text.startsWith(key, node.start) &&
      (node.keyStart < 0 || node.source.text.slice(node.keyEnd, node.start).includes('\n'))
    ) {
      const fix = unsafeFix(
        ADD_SPACE,
        replaceSpan(node, node.source.text.slice(node.start, node.end).replace(':', ': ')),
      );
      report(node, `${MISSING_SPACE.slice(0, -1)} (cannot unmarshal string).`, { fix });
      continue;
    }
    const isTooLarge = Number.isInteger(node.number) && (schema.type === 'integer' || schema.type === 'int-or-string');
    const found =
      node.kind === 'scalar'
        ? `${show(node)} is ${isTooLarge ? 'too large' : `a ${node.type}`}`
        : `this is ${show(node)}`;
    const name = nameOf(site).replace(/^a/, 'A');
    report(
      node,
      `${name} must be ${EXPECTED[schema.type]}, but ${found} (cannot unmarshal ${GO_NAMES[node.type] ?? node.type}).${adviceOnVariable(node, schema)}`,
      {
        fix: fixFor(node, schema),
      },
    );
  }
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
    if (format === 'byte')
      return unsafeFix('Encode the value in base64', replaceValue(node, Buffer.from(node.text).toString('base64')));
    return !choices || choices.includes(node.text) ? safeFix('Put the value in quotes', quoteScalar(node)) : undefined;
  }
  if (type === 'array' && items && items.type !== 'object' && fitsType(node, items)) {
    return unsafeFix('Make it a list of one item', replaceValue(node, [node]));
  }
  const text = node.string ?? '';
  // Without its quotes, "400" is decimal and means the mode 0620.
  if (type === 'integer' && /mode$/i.test(node.name ?? '') && /^0?[0-7]{3}$/.test(text)) {
    const octal = node.parent?.style === 'flow' ? String(parseInt(text, 8)) : text.padStart(4, '0');
    return unsafeFix(`Change to ${octal}`, replaceSpan(node, octal));
  }
  const isQuoted =
    (type === 'integer' && /^(0|-?[1-9]\d{0,8})$/.test(text)) || (type === 'boolean' && /^(true|false)$/i.test(text));
  return isQuoted
    ? safeFix('Remove the quotes', replaceValue(node, JSON.parse(text.toLowerCase()) as number | boolean))
    : undefined;
}
