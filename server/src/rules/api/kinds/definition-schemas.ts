// What the server asks of a CRD's schema: that it is structural, and uses only what Kubernetes supports.
import { customSchemaOf, JUNCTORS, type CustomSchema } from '../../../kubernetes/custom/schema';
import { nameOf, sitesOf, type Site } from '../../../schema/walk';
import { addField } from '../../../text/edit/edits';
import type { Node } from '../../../text/tree';
import { quote } from '../../../text/wording';
import { unsafeFix } from '../../rule';
import { fitsType } from '../../../schema/fits-type';
import {
  demandFields,
  isLegible,
  itemsAt,
  membersOf,
  settingOf,
  siteAt,
  type Constraint,
  type Judge,
} from '../vocabulary';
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
const INT_OR_STRING = '[{"type":"integer"},{"type":"string"}]';

export const rootSchema: Constraint = (root, judge) => {
  if (root.node.kind !== 'map') return;
  checkStructure(root, customSchemaOf(root.node), judge);
  demandType(root, 'object', 'at the root', judge);
  refuseKeywords(root, ['additionalProperties', 'nullable'], 'at the root', judge);
  if (root.parent?.parent?.node.at('subresources', 'status')) {
    refuseKeywords(root, NOT_BESIDE_STATUS, 'at the root if the status subresource is enabled', judge);
  }
  for (const name of ['apiVersion', 'kind', 'metadata']) {
    const header = siteAt(root, 'properties', name);
    if (header) {
      for (const site of [header, ...membersOf(siteAt(header, 'properties'))])
        refuseKeywords(site, ['default'], `in top-level ${name}`, judge);
    }
  }
  checkMetadata(siteAt(root, 'properties', 'metadata'), judge);
  // Only there can a constraint not name a field that the schema lacks; deeper down the server does not look.
  for (const branch of branchesOf(root)) checkCompleteness(branch, root, judge);
};

function checkStructure(site: Site, schema: CustomSchema, judge: Judge): void {
  const { node } = site;
  // First, as `$ref` looks like a placeholder.
  checkKeywords(site, judge);
  if (!isLegible(node)) return;
  if (
    settingOf(node, 'type') === '' &&
    !isOn(node, 'x-kubernetes-int-or-string') &&
    !isOn(node, 'x-kubernetes-preserve-unknown-fields')
  ) {
    const evident = node.get('properties') ? 'object' : node.get('items') ? 'array' : undefined;
    demandFields(site, ['type'], judge, () => ({
      fix: evident && unsafeFix(`Add type: ${evident}`, addField(node, 'type', evident)),
    }));
  }
  if (schema.type === 'array' && node.get('items')?.kind !== 'map') {
    const items = siteAt(site, 'items');
    if (!items) demandFields(site, ['items'], judge);
    else if (!items.node.isUnknown) judge.refuse('value', items, '"items" must be one schema');
  }
  if (schema.flag('x-kubernetes-int-or-string')) {
    refuseKeywords(
      site,
      ['x-kubernetes-preserve-unknown-fields', 'x-kubernetes-embedded-resource'],
      'beside x-kubernetes-int-or-string',
      judge,
    );
  }
  if (schema.isResource) checkResource(site, schema, judge);
  checkListType(site, schema, judge);
  checkRules(site, schema, judge);
  checkDefault(site, schema, judge);

  for (const property of siteAt(site, 'properties')?.node.fields ?? []) {
    if (!property.isNull) {
      checkStructure(
        { node: property, schema: site.schema, parent: siteAt(site, 'properties') },
        schema.properties.get(property.name)!,
        judge,
      );
    }
  }
  for (const inner of [schema.items, schema.additionalProperties]) {
    if (inner) checkStructure(undecodedSchema(site, inner.node.name!, judge)!, inner, judge);
  }
  if (schema.hasBranches) checkBranches(site, judge);
}

/** The published types hide what is below `items` and `additionalProperties`. There the server ignores unknown fields, but not wrong types. */
function undecodedSchema(site: Site, keyword: string, judge: Judge): Site | undefined {
  const node = site.node.get(keyword);
  if (node?.kind !== 'map') return undefined;
  for (const inner of sitesOf(node, site.schema)) {
    if (!fitsType(inner.node, inner.schema))
      judge.refuse('value', inner, `${nameOf(inner)} must be of type ${inner.schema.type} (cannot unmarshal)`);
  }
  return { node, schema: site.schema, parent: site };
}

function demandType(site: Site, type: string, where: string, judge: Judge): void {
  const written = siteAt(site, 'type');
  if (written?.node.string && written.node.string !== type)
    judge.refuse('conflict', written, `"type" must be ${type} ${where}`);
}

function checkResource(site: Site, schema: CustomSchema, judge: Judge): void {
  for (const [name, type] of [
    ['apiVersion', 'string'],
    ['kind', 'string'],
    ['metadata', 'object'],
  ] as const) {
    const property = siteAt(site, 'properties', name);
    if (property) demandType(property, type, `for ${name}`, judge);
  }
  if (!schema.flag('x-kubernetes-embedded-resource')) return;
  demandFields(site, ['type'], judge);
  demandType(site, 'object', 'for an embedded resource', judge);
  refuseKeywords(site, ['additionalProperties'], 'for an embedded resource', judge);
  if (!schema.keepsUnknownFields && schema.properties.size === 0) {
    judge.refuse('missing', site, 'an embedded resource needs properties or x-kubernetes-preserve-unknown-fields');
  }
}

function checkMetadata(metadata: Site | undefined, judge: Judge): void {
  if (!metadata) return;
  const keywords = Object.keys(metadata.schema.fields ?? {}).filter(
    (name) => !/^(type|properties|default|example|externalDocs)$/.test(name),
  );
  const where = 'for metadata, of which a schema must not specify anything other than name and generateName';
  refuseKeywords(metadata, keywords, where, judge);
  for (const property of membersOf(siteAt(metadata, 'properties'))) {
    if (!/^(name|generateName)$/.test(property.node.name!)) {
      judge.refuse('conflict', property, `${quote(property.node.name!)} may not be set ${where}`, {
        at: property.node.key,
      });
    }
  }
}

function branchesOf(site: Site): Site[] {
  return JUNCTORS.flatMap((name) => (name === 'not' ? (siteAt(site, name) ?? []) : itemsAt(site, name)));
}

/** The one way to name types in a branch: an `anyOf` of integer and string, alone or in the first `allOf`. */
function checkBranches(site: Site, judge: Judge): void {
  const unions = [site.node, site.node.get('allOf')?.items[0]].map((holder) => holder?.get('anyOf'));
  const isIntOrString = (union: Node | undefined) =>
    JSON.stringify(union)?.replaceAll(',"additionalProperties":false', '') === INT_OR_STRING;
  const exempt = unions.filter(isIntOrString).flatMap((union) => union!.items);
  for (const branch of branchesOf(site)) checkBranch(branch, exempt, judge);
}

function checkBranch(site: Site, exempt: readonly Node[], judge: Judge): void {
  if (exempt.includes(site.node)) return;
  checkKeywords(site, judge);
  const keywords =
    site.node.get('additionalProperties')?.boolean === false
      ? STRUCTURE.filter((name) => name !== 'additionalProperties')
      : STRUCTURE;
  refuseKeywords(site, keywords, 'below allOf, anyOf, oneOf or not, for the schema to be structural', judge);
  const metadata = siteAt(site, 'properties', 'metadata');
  if (metadata) judge.refuse('conflict', metadata, 'metadata must not be specified in a nested context');
  const items = undecodedSchema(site, 'items', judge);
  for (const inner of [...branchesOf(site), ...membersOf(siteAt(site, 'properties')), ...(items ? [items] : [])])
    checkBranch(inner, exempt, judge);
}

function checkCompleteness(branch: Site, structure: Site, judge: Judge): void {
  for (const inner of branchesOf(branch)) checkCompleteness(inner, structure, judge);
  const compare = (part: Site | undefined, twin: Site | undefined) => {
    if (part && twin) checkCompleteness(part, twin, judge);
    else if (part)
      judge.refuse('missing', part, `${nameOf(part)} must also be specified outside allOf, anyOf, oneOf and not`, {
        at: part.node.key,
      });
  };
  if (!isLegible(structure.node) || structure.node.get('properties')?.isUnknown) return;
  const itemsOf = (site: Site) =>
    site.node.get('items') && { node: site.node.get('items')!, schema: site.schema, parent: site };
  compare(itemsOf(branch), itemsOf(structure));
  for (const property of membersOf(siteAt(branch, 'properties')))
    compare(property, siteAt(structure, 'properties', property.node.name!));
}
