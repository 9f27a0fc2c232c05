// What the server asks of a CRD's schema: that it is structural, and uses only what Kubernetes supports.
import { customSchemaOf, JUNCTORS, type CustomSchema } from '../../../kubernetes/custom/schema';
import { nameOf, sitesOf, type Site } from '../../../schema/walk';
import { addField } from '../../../text/edit/edits';
import type { Node } from '../../../text/tree';
import { quote } from '../../../text/wording';
import { unsafeFix } from '../../rule';
import { fitsType } from '../../../schema/fits-type';
import {
  hasKnownKeys,
  itemsAt,
  membersOf,
  requireFields,
  siteAt,
  type Constraint,
  type Validator,
} from '../constraints';
import { checkDefault, checkKeywords, checkListType, checkRules, isOn, refuseKeywords } from './definition-keywords';

const STRUCTURE = [
  'type',
  'additionalProperties',
  'default',
  'title',
  'description',
  'nullable',
  'x-kubernetes-preserve-unknown-fields',
  'x-kubernetes-embedded-resource',
  'x-kubernetes-int-or-string',
  'x-kubernetes-list-type',
  'x-kubernetes-list-map-keys',
  'x-kubernetes-map-type',
  'x-kubernetes-validations',
];
const NOT_BESIDE_STATUS = [
  ...JUNCTORS,
  'default',
  'enum',
  'maxProperties',
  'minProperties',
  'x-kubernetes-embedded-resource',
  'x-kubernetes-int-or-string',
  'x-kubernetes-map-type',
];
const NOT_BESIDE_INT_OR_STRING = ['x-kubernetes-preserve-unknown-fields', 'x-kubernetes-embedded-resource'];
const HEADER_TYPES = { apiVersion: 'string', kind: 'string', metadata: 'object' };
const INT_OR_STRING = '[{"type":"integer"},{"type":"string"}]';

export const rootSchema: Constraint = (root, validator) => {
  if (root.node.kind !== 'map') return;
  checkStructure(root, customSchemaOf(root.node), validator);
  requireType(root, 'object', 'at the root', validator);
  refuseKeywords(root, ['additionalProperties', 'nullable'], 'at the root', validator);
  if (root.parent?.parent?.node.at('subresources', 'status')) {
    refuseKeywords(root, NOT_BESIDE_STATUS, 'at the root if the status subresource is enabled', validator);
  }
  for (const name of Object.keys(HEADER_TYPES)) {
    const header = siteAt(root, 'properties', name);
    for (const site of header ? [header, ...propertiesOf(header)] : [])
      refuseKeywords(site, ['default'], `in top-level ${name}`, validator);
  }
  checkMetadata(siteAt(root, 'properties', 'metadata'), validator);
  // Only there can a constraint not name a field that the schema lacks; deeper down the server does not look.
  for (const branch of branchesOf(root)) checkCompleteness(branch, root, validator);
};

function checkStructure(site: Site, schema: CustomSchema, validator: Validator): void {
  const { node } = site;
  // First, as `$ref` looks like a placeholder.
  checkKeywords(site, validator);
  if (!hasKnownKeys(node)) return;
  const mayLackType = isOn(node, 'x-kubernetes-int-or-string') || isOn(node, 'x-kubernetes-preserve-unknown-fields');
  if (!mayLackType) {
    const evident = node.get('properties') ? 'object' : node.get('items') ? 'array' : undefined;
    requireFields(site, ['type'], validator, () => ({
      fix: evident && unsafeFix(`Add type: ${evident}`, addField(node, 'type', evident)),
    }));
  }
  if (schema.type === 'array' && node.get('items')?.kind !== 'map') {
    const items = siteAt(site, 'items');
    if (!items) requireFields(site, ['items'], validator);
    else if (!items.node.isUnknown) validator.refuse('value', items, '"items" must be one schema');
  }
  if (schema.flag('x-kubernetes-int-or-string'))
    refuseKeywords(site, NOT_BESIDE_INT_OR_STRING, 'beside x-kubernetes-int-or-string', validator);
  if (schema.isResource) checkResource(site, schema, validator);
  checkListType(site, schema, validator);
  checkRules(site, schema, validator);
  checkDefault(site, schema, validator);

  const parent = siteAt(site, 'properties');
  for (const property of parent?.node.fields ?? []) {
    if (property.isNull) continue;
    checkStructure({ node: property, schema: site.schema, parent }, schema.properties.get(property.name)!, validator);
  }
  for (const inner of [schema.items, schema.additionalProperties]) {
    if (inner) checkStructure(undecodedSchema(site, inner.node.name!, validator)!, inner, validator);
  }
  if (schema.hasBranches) checkBranches(site, validator);
}

/** The published types hide what is below `items` and `additionalProperties`. There the server ignores unknown fields, but not wrong types. */
function undecodedSchema(site: Site, keyword: string, validator: Validator): Site | undefined {
  const node = site.node.get(keyword);
  if (node?.kind !== 'map') return undefined;
  for (const inner of sitesOf(node, site.schema)) {
    if (!fitsType(inner.node, inner.schema))
      validator.refuse('value', inner, `${nameOf(inner)} must be of type ${inner.schema.type} (cannot unmarshal)`);
  }
  return { node, schema: site.schema, parent: site };
}

function requireType(site: Site, type: string, where: string, validator: Validator): void {
  const written = siteAt(site, 'type');
  if (written?.node.string && written.node.string !== type)
    validator.refuse('conflict', written, `"type" must be ${type} ${where}`);
}

function checkResource(site: Site, schema: CustomSchema, validator: Validator): void {
  for (const [name, type] of Object.entries(HEADER_TYPES)) {
    const property = siteAt(site, 'properties', name);
    if (property) requireType(property, type, `for ${name}`, validator);
  }
  if (!schema.flag('x-kubernetes-embedded-resource')) return;
  requireFields(site, ['type'], validator);
  requireType(site, 'object', 'for an embedded resource', validator);
  refuseKeywords(site, ['additionalProperties'], 'for an embedded resource', validator);
  if (!schema.keepsUnknownFields && schema.properties.size === 0) {
    validator.refuse('missing', site, 'an embedded resource needs properties or x-kubernetes-preserve-unknown-fields');
  }
}

function checkMetadata(metadata: Site | undefined, validator: Validator): void {
  if (!metadata) return;
  const keywords = Object.keys(metadata.schema.fields ?? {}).filter(
    (name) => !/^(type|properties|default|example|externalDocs)$/.test(name),
  );
  const where = 'for metadata, of which a schema must not specify anything other than name and generateName';
  refuseKeywords(metadata, keywords, where, validator);
  for (const property of propertiesOf(metadata)) {
    if (!/^(name|generateName)$/.test(property.node.name!)) {
      validator.refuse('conflict', property, `${quote(property.node.name!)} may not be set ${where}`, {
        at: property.node.key,
      });
    }
  }
}

const propertiesOf = (schema: Site) => membersOf(siteAt(schema, 'properties'));

function branchesOf(site: Site): Site[] {
  return JUNCTORS.flatMap((name) => (name === 'not' ? (siteAt(site, name) ?? []) : itemsAt(site, name)));
}

/** The one way to name types in a branch: an `anyOf` of integer and string, alone or in the first `allOf`. */
function checkBranches(site: Site, validator: Validator): void {
  const unions = [site.node, site.node.get('allOf')?.items[0]].map((holder) => holder?.get('anyOf'));
  const isIntOrString = (union: Node | undefined) =>
    JSON.stringify(union)?.replaceAll(',"additionalProperties":false', '') === INT_OR_STRING;
  const exempt = unions.filter(isIntOrString).flatMap((union) => union!.items);
  for (const branch of branchesOf(site)) checkBranch(branch, exempt, validator);
}

function checkBranch(site: Site, exempt: readonly Node[], validator: Validator): void {
  if (exempt.includes(site.node)) return;
  checkKeywords(site, validator);
  const isClosed = site.node.get('additionalProperties')?.boolean === false;
  const keywords = STRUCTURE.filter((name) => !isClosed || name !== 'additionalProperties');
  refuseKeywords(site, keywords, 'below allOf, anyOf, oneOf or not, for the schema to be structural', validator);
  const metadata = siteAt(site, 'properties', 'metadata');
  if (metadata) validator.refuse('conflict', metadata, 'metadata must not be specified in a nested context');
  const items = undecodedSchema(site, 'items', validator);
  for (const inner of [...branchesOf(site), ...propertiesOf(site), ...(items ? [items] : [])])
    checkBranch(inner, exempt, validator);
}

function checkCompleteness(branch: Site, structure: Site, validator: Validator): void {
  for (const inner of branchesOf(branch)) checkCompleteness(inner, structure, validator);
  const compare = (part: Site | undefined, outside: Site | undefined) => {
    if (part && outside) checkCompleteness(part, outside, validator);
    else if (part)
      validator.refuse('missing', part, `${nameOf(part)} must also be specified outside allOf, anyOf, oneOf and not`, {
        at: part.node.key,
      });
  };
  if (!hasKnownKeys(structure.node) || structure.node.get('properties')?.isUnknown) return;
  const itemsOf = (site: Site) =>
    site.node.get('items') && { node: site.node.get('items')!, schema: site.schema, parent: site };
  compare(itemsOf(branch), itemsOf(structure));
  for (const property of propertiesOf(branch)) compare(property, siteAt(structure, 'properties', property.node.name!));
}
