// What the server asks of single keywords in a CRD's schema.
import { violationsAt, customSitesOf } from '../../../kubernetes/custom/violations';
import { placeOf } from '../../../kubernetes/custom/defaults';
import { schemaAtPath } from '../../../kubernetes/custom/field-path';
import { ruleResultsAt } from '../../../kubernetes/custom/rule-results';
import { CustomSchema } from '../../../kubernetes/custom/schema';
import { sitesOf, type Site } from '../../../schema/walk';
import { remove } from '../../../text/edit/edits';
import { goPattern } from '../../../values/re2';
import type { Node } from '../../../text/tree';
import { quote, show } from '../../../text/wording';
import { unsafeFix } from '../../rule';
import { strayFields } from '../../schema/stray-fields';
import {
  all,
  itemsAt,
  matching,
  memberSite,
  must,
  notBlank,
  notEmptyIfSet,
  oneOf,
  required,
  requireFields,
  siteAt,
  unique,
  type Constraint,
  type Validator,
} from '../constraints';

const UNSUPPORTED = ['$ref', '$schema', 'id', 'additionalItems', 'definitions', 'dependencies', 'patternProperties'];
/** These count as set even when they are empty or false. */
const POINTERS = /^(additionalItems|additionalProperties|default|dependencies|not|\$ref|m(in|ax)\w+|multipleOf)$/;

/** True, or not known to be false. */
export const isOn = (schema: Node, flag: string): boolean =>
  schema.get(flag) !== undefined && schema.get(flag)!.boolean !== false;

export function refuseKeywords(site: Site, keywords: readonly string[], where: string, validator: Validator): void {
  for (const field of site.node.fields) {
    if (!keywords.includes(field.name) || field.isNull) continue;
    const isZero = field.kind === 'scalar' ? !field.value && !field.isUnknown : field.children.length === 0;
    if (isZero && !POINTERS.test(field.name)) continue;
    validator.refuse('conflict', memberSite(site, field), `"${field.name}" may not be set ${where}`, {
      at: field.key,
      fix: unsafeFix(`Remove "${field.name}"`, remove(field)),
    });
  }
}

const compiles: Constraint = (site, validator) => {
  const pattern = site.node.string === undefined ? undefined : goPattern(site.node.string);
  if (typeof pattern === 'string') {
    validator.refuse('value', site, '"pattern" must be a valid regular expression for Go, which has no look-around', {
      found: `but isn't: ${pattern}`,
    });
  }
};

/** Each of these two takes values of several types, so the published schema says nothing of them. */
function checkUntypedKeywords(schema: Site, validator: Validator): void {
  const [items, site] = [siteAt(schema, 'items'), siteAt(schema, 'additionalProperties')];
  if (items?.node.items.length) validator.refuse('value', items, '"items" must be one schema');
  if (!site || site.node.isUnknown) return;
  const { node } = site;
  if (node.kind !== 'map' && node.boolean === undefined) {
    validator.refuse('value', site, '"additionalProperties" must be a boolean or a schema', {
      found: `not ${show(node)}`,
    });
  } else if (node.boolean !== true && schema.node.get('properties')?.fields.length) {
    validator.refuse('conflict', site, 'additionalProperties and properties are mutually exclusive', { at: node.key });
  }
}

const notFalse: Constraint = (site, validator) => {
  if (site.node.boolean === false) {
    validator.refuse('value', site, `"${site.node.name}" must be true or left out`, {
      fix: unsafeFix('Remove it', remove(site.node)),
    });
  }
};

export const checkKeywords = all(
  {
    type: oneOf('array', 'boolean', 'integer', 'number', 'object', 'string'),
    pattern: compiles,
    'x-kubernetes-preserve-unknown-fields': notFalse,
    'x-kubernetes-list-type': [notEmptyIfSet, oneOf('atomic', 'map', 'set')],
    'x-kubernetes-map-type': [notEmptyIfSet, oneOf('atomic', 'granular')],
    'x-kubernetes-list-map-keys': unique,
  },
  (site, validator) => {
    checkUntypedKeywords(site, validator);
    refuseKeywords(site, UNSUPPORTED, 'in a CRD, where it is not supported', validator);
    refuseKeywords(site, ['uniqueItems'], 'in a CRD; x-kubernetes-list-type: set does the same', validator);
  },
);

export function checkListType(site: Site, schema: CustomSchema, validator: Validator): void {
  const { node } = site;
  if (node.get('type')?.isUnknown || node.get('x-kubernetes-list-type')?.isUnknown) return;
  if (schema.type !== 'object') refuseKeywords(site, ['x-kubernetes-map-type'], 'unless the type is object', validator);
  if (schema.type !== 'array') refuseKeywords(site, ['x-kubernetes-list-type'], 'unless the type is array', validator);
  const { listType, items } = schema;
  if (listType !== 'map')
    refuseKeywords(site, ['x-kubernetes-list-map-keys'], 'unless x-kubernetes-list-type is map', validator);
  if (!items || (listType !== 'map' && listType !== 'set')) return;

  const written = siteAt(site, 'x-kubernetes-list-type')!;
  const demand = (what: string) =>
    validator.refuse('conflict', written, `the items of a list of type ${listType} must ${what}`);
  if (items.flag('nullable')) demand('not be nullable');
  if (listType === 'set') {
    if (items.type === 'object' && items.node.get('x-kubernetes-map-type')?.text !== 'atomic')
      demand('have x-kubernetes-map-type: atomic');
    if (items.type === 'array' && (items.listType ?? 'atomic') !== 'atomic') demand('be atomic lists');
    return;
  }
  requireFields(site, ['x-kubernetes-list-map-keys'], validator);
  if (items.type !== 'object') return demand('be of type object');
  for (const key of itemsAt(site, 'x-kubernetes-list-map-keys')) {
    const fault = key.node.isUnknown ? undefined : keyFault(items, key.node.text);
    if (fault) validator.refuse('value', key, `the list key ${show(key.node)} must ${fault}`);
  }
}

function keyFault(items: CustomSchema, name: string): string | undefined {
  const key = items.properties.get(name);
  if (!key) return 'be the name of an item property';
  if (key.type === 'object' || key.type === 'array') return 'be of a scalar type';
  if (key.flag('nullable')) return 'not be nullable';
  const isAlwaysSet =
    items.required?.includes(name) || key.node.get('default') || items.node.get('required')?.holdsUnknown;
  return isAlwaysSet ? undefined : 'have a default or be a required property';
}

const ruleFields = all({
  rule: [required, notBlank],
  message: [notBlank, matching(/^\s*.*\s*$/, 'not contain line breaks')],
  messageExpression: notBlank,
  reason: [
    notEmptyIfSet,
    oneOf('FieldValueDuplicate', 'FieldValueForbidden', 'FieldValueInvalid', 'FieldValueRequired'),
  ],
});

export function checkRules(site: Site, schema: CustomSchema, validator: Validator): void {
  if (schema.rules.length === 0) return;
  const leadsSomewhere = (path: string) => schemaAtPath(schema, path) !== undefined;
  const fieldPath = all({
    fieldPath: must('be a valid path to a field of this schema, such as ".name"', leadsSomewhere, {
      mend: (path) => `.${path}`,
    }),
  });
  for (const rule of itemsAt(site, 'x-kubernetes-validations')) {
    ruleFields(rule, validator);
    fieldPath(rule, validator);
    if (/[\r\n]/.test(rule.node.get('rule')?.string?.trim() ?? '')) {
      requireFields(rule, ['message'], validator, () => ({ found: 'which a rule with line breaks needs' }));
    }
  }
}

/** A default is judged as it is written, without the defaults of its own fields. */
export function checkDefault(site: Site, schema: CustomSchema, validator: Validator): void {
  const written = siteAt(site, 'default');
  if (!written || isBelowFreeKeys(site)) return;
  const refuse = (node: Node, why: string) =>
    validator.refuse('value', written, `the default must fit its schema: ${why}`, { at: placeOf(node) });
  const sites = customSitesOf({ ...written, schema }).filter(
    ({ node, parent }) => !node.isNull || parent?.node.kind === 'list',
  );
  const breaches = violationsAt(sites);
  for (const breach of breaches)
    if (!breach.isOverlooked) refuse(breach.site.node, breach.message.replace(/^[\w ]+: |\.$/g, ''));
  if (breaches.length > 0) return;
  const strays = strayFields({
    sites: sitesOf(written.node, schema).filter((inner) => inner.schema instanceof CustomSchema),
  });
  for (const { field } of strays)
    if (!field.isNull) refuse(field, `it must not have unknown fields, as ${quote(field.name)} is`);
  for (const { node, message, isEvaluated } of ruleResultsAt(sites))
    if (isEvaluated) refuse(node, message.replace(/\.$/, ''));
}

/** The server does not look at the defaults there. */
function isBelowFreeKeys(site: Site | undefined): boolean {
  return site !== undefined && (site.node.name === 'additionalProperties' || isBelowFreeKeys(site.parent));
}
