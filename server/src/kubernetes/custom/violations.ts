// Sets a value against the keywords of a CRD's schema.
import { nameOf, type Site } from '../../schema/walk';
import { isObject } from '../../util/json';
import { goPattern } from '../../values/re2';
import type { Node } from '../../text/tree';
import { counted, listed, quote, show } from '../../text/wording';
import { embeddedViolations } from './embedded';
import { STRING_FORMATS } from './formats';
import type { CustomSchema } from './schema';

export interface CustomSite extends Site {
  readonly schema: CustomSchema;
}

export interface Violation {
  readonly site: Site;
  /** The keyword of the schema that is broken. */
  readonly keyword: Node;
  readonly message: string;
  /** For `required`, the absent field. */
  readonly missing?: string;
  /** A slip of the server lets it pass. */
  readonly isOverlooked?: boolean;
}

type Add = (keyword: string, message: string, more?: Partial<Violation>) => void;

const TYPE_WORDS: Readonly<Record<string, string>> = { map: 'object', list: 'array' };

/** Every value that the schema describes, parents first. */
export function customSitesOf(site: CustomSite, sites: CustomSite[] = []): CustomSite[] {
  sites.push(site);
  for (const node of site.node.children) {
    const schema = site.schema.member(site.node.kind === 'map' ? node.name : undefined);
    if (schema) customSitesOf({ node, schema, parent: site }, sites);
  }
  return sites;
}

export function violationsAt(sites: readonly CustomSite[]): Violation[] {
  const violations: Violation[] = [];
  for (const site of sites) {
    const { node, schema } = site;
    const add: Add = (keyword, message, more) =>
      violations.push({ site, keyword: schema.node.get(keyword) ?? schema.node, message, ...more });
    if (node.isUnknown || (node.isNull && (schema.flag('nullable') || schema.type === 'any'))) continue;
    if (!hasType(node, schema)) {
      // Beside a format, the server lets any string or list pass for any type but a number.
      const isLax = schema.format !== undefined && !/^(int|number)/.test(schema.type);
      add('type', typeFault(site), { isOverlooked: isLax && (node.kind === 'list' || node.type === 'string') });
      continue;
    }
    if (node.kind === 'map') checkMap(site, add);
    else if (node.kind === 'list') checkList(site, add);
    else if (node.string !== undefined) checkString(site, node.string, add);
    else if (node.number !== undefined) checkNumber(site, node.number, add);
    checkChoice(site, add);
    if (schema.hasBranches) checkBranches(site, add, violations);
  }
  return violations;
}

export function typeFault(site: Site): string {
  const { node, schema } = site;
  const found = node.kind === 'scalar' && !node.isNull ? `${show(node)} is a ${node.type}` : `it is ${show(node)}`;
  return `Invalid value: ${nameOf(site)} must be of type ${schema.type.replace('int-or-', 'integer or ')}, but ${found}.`;
}

/** In characters, as the server counts. */
export const lengthOf = (text: string): number => text.replace(/[\ud800-\udbff][\udc00-\udfff]/g, '.').length;

export function hasType(node: Node, { type }: Pick<CustomSchema, 'type'>): boolean {
  if (type === 'integer' || type === 'int-or-string')
    return Number.isInteger(node.number) || (type !== 'integer' && node.type === 'string');
  return type === 'any' || type === (TYPE_WORDS[node.type] ?? node.type);
}

function checkCount(site: CustomSite, suffix: string, count: number, noun: string, add: Add): void {
  const [min, max] = [site.schema.node.get(`min${suffix}`)?.number, site.schema.node.get(`max${suffix}`)?.number];
  if (min !== undefined && count < min)
    add(`min${suffix}`, `Invalid value: ${nameOf(site)} should have at least ${counted(min, noun)}, but has ${count}.`);
  if (max !== undefined && count > max) {
    const phrase = suffix === 'Length' ? 'Too long' : 'Too many';
    add(`max${suffix}`, `${phrase}: ${nameOf(site)} must have at most ${counted(max, noun)}, but has ${count}.`);
  }
}

function checkMap(site: CustomSite, add: Add): void {
  const { node, schema } = site;
  if (node.hasUnknownKey) return;
  checkCount(site, 'Properties', node.fields.length, 'field', add);
  for (const missing of schema.required ?? []) {
    if (!node.field(missing)) add('required', `Required value: ${nameOf(site)} lacks ${quote(missing)}.`, { missing });
  }
  if (schema.flag('x-kubernetes-embedded-resource')) {
    for (const { message, ...more } of embeddedViolations(site)) add('x-kubernetes-embedded-resource', message, more);
  }
}

function checkList(site: CustomSite, add: Add): void {
  const { node, schema } = site;
  checkCount(site, 'Items', node.items.length, 'item', add);
  const keys = schema.listType === 'map' ? schema.listKeys : undefined;
  if (node.items.length < 2 || (schema.listType !== 'set' && !keys)) return;
  const seen = new Set<string>();
  for (const item of node.items) {
    const parts = keys ? keys.map((key) => item.get(key)) : [item];
    if (parts.some((part) => part?.holdsUnknown) || (keys && item.kind !== 'map')) continue;
    const identity = parts.map((part) => canonical(part?.toJSON())).join();
    if (seen.has(identity)) {
      const shown = keys ? listed(parts.flatMap((part) => (part ? `${part.name} ${show(part)}` : []))) : show(item);
      const at = { node: parts[0] && !parts[0].traits?.derived ? parts[0] : item, schema, parent: site };
      const message = `Duplicate value: ${nameOf(site)} has ${shown || 'an item without its key'} more than once.`;
      add('x-kubernetes-list-type', message, { site: at });
    }
    seen.add(identity);
  }
}

/** For a scalar that does not meet a demand. */
const unmet = (site: Site, demand: string) => `Invalid value: ${nameOf(site)} ${demand}, but it is ${show(site.node)}.`;

function checkString(site: CustomSite, text: string, add: Add): void {
  const { schema } = site;
  checkCount(site, 'Length', lengthOf(text), 'character', add);
  const source = schema.node.get('pattern')?.string;
  const pattern = source ? goPattern(source) : undefined;
  if (typeof pattern === 'object' && !pattern.test(text))
    add('pattern', unmet(site, `should match '${source!.slice(0, 200)}'`));
  const format = STRING_FORMATS.get(schema.format?.replaceAll('-', '') ?? '');
  if (format && !format.test(text))
    add('format', unmet(site, `must be of type ${schema.format}, as ${format.example} is`));
}

function checkNumber(site: CustomSite, value: number, add: Add): void {
  const { schema } = site;
  const demand = (keyword: string, holds: (limit: number) => boolean, words: string) => {
    const limit = schema.node.get(keyword)?.number;
    if (limit === undefined || holds(limit)) return;
    // For a whole number the server cuts the fraction off the limit.
    const isOverlooked = Number.isInteger(value) && holds(Math.trunc(limit));
    add(keyword, unmet(site, `should be ${words} ${limit}`), { isOverlooked });
  };
  if (schema.flag('exclusiveMinimum')) demand('minimum', (min) => value > min, 'greater than');
  else demand('minimum', (min) => value >= min, 'greater than or equal to');
  if (schema.flag('exclusiveMaximum')) demand('maximum', (max) => value < max, 'less than');
  else demand('maximum', (max) => value <= max, 'less than or equal to');
  demand('multipleOf', (step) => Math.abs(value / step - Math.round(value / step)) < 1e-6, 'a multiple of');
}

function checkChoice(site: CustomSite, add: Add): void {
  const choices = site.schema.enum;
  if (!choices || site.node.holdsUnknown) return;
  const value = site.node.toJSON();
  if (choices.includes(value) || choices.map(canonical).includes(canonical(value))) return;
  const shown = choices.map((choice) => canonical(choice).slice(0, 80));
  add('enum', `Unsupported value: ${nameOf(site)} takes ${listed(shown, 'or')}, not ${show(site.node)}.`);
}

function checkBranches(site: CustomSite, add: Add, violations: Violation[]): void {
  const results = (keyword: string) =>
    site.schema.branches(keyword).map((schema) => violationsAt(customSitesOf({ ...site, schema })));
  violations.push(...results('allOf').flat());
  for (const keyword of ['anyOf', 'oneOf']) {
    const each = results(keyword);
    const passed = each.filter(({ length }) => length === 0).length;
    const howMany = keyword === 'anyOf' ? 'at least one' : 'one and only one';
    const demand = `Invalid value: ${nameOf(site)} must validate ${howMany} schema (${keyword})`;
    if (each.length > 0 && passed === 0) add(keyword, `${demand}, but ${reasonsOf(each)}.`);
    else if (keyword === 'oneOf' && passed > 1 && !site.node.holdsUnknown)
      add(keyword, `${demand}, but it fits ${passed}.`);
  }
  if (results('not').some(({ length }) => length === 0) && !site.node.holdsUnknown) {
    add('not', `Invalid value: ${nameOf(site)} must not validate the schema (not), but it does.`);
  }
}

function reasonsOf(branches: readonly Violation[][]): string {
  const missing = branches.map(([first]) => first!.missing);
  if (!missing.includes(undefined))
    return `it lacks ${listed([...new Set(missing.map((name) => quote(name!)))], 'or')}`;
  const [nearest] = branches.toSorted((a, b) => a.length - b.length);
  return `it fits none. For the nearest, ${nearest![0]!.message.replace(/^[\w ]+: |\.$/g, '')}`;
}

/** JSON that does not depend on the order of keys. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_, part: unknown) => withSortedKeys(part)) ?? '';
}

function withSortedKeys(value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
