// The one pass that judges a custom resource by the catalog, which does not know the user's release unless it is pinned.
import { hasType, lengthOf, typeFault } from '../../kubernetes/custom/violations';
import { placeOf } from '../../kubernetes/custom/defaults';
import { isPatchedIn, mayAmendStoredObject } from '../../kubernetes/custom/partial-objects';
import type { CatalogSource } from '../../deploy/schemas/sources';
import type { Bound } from '../../schema/catalog-format';
import { CatalogSchema } from '../../schema/catalog-schema';
import { ANY } from '../../schema/compact';
import { fieldSchema, memberSchema } from '../../schema/schema';
import { nameOf, pathOf, type Site } from '../../schema/walk';
import type { Node } from '../../text/tree';
import { counted, listed, quote, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { choiceFix } from '../api/constraints';
import type { ResourceContext } from '../rule';
import { hasShapeOf, strayFields, type StrayField } from '../schema/stray-fields';
import { remedy, remedyForMissingLevel, unknownFieldIn } from '../schema/unknown-field';
import { fixFor } from '../schema/wrong-type';
import { aboutMissingField } from './defaulting';
import { releasesJudged } from './releases-judged';
import { isExplainedByStray, schemaSource, type Objection } from './verdict';

interface CatalogSite extends Site {
  readonly schema: CatalogSchema;
}

interface Fault extends Objection {
  readonly site: CatalogSite;
  /** A newer release would hardly allow it either. */
  readonly isCertain?: boolean;
}

export function reportCatalogFaults(context: ResourceContext, part: 'unknownFields' | 'invalidValues'): void {
  const source = context.once(schemaSource);
  if (source?.is !== 'catalog') return;
  for (const { at, message, site, isCertain, ...details } of context.once(catalogFaults)[part]) {
    const judged = releasesJudged(context, source);
    const isOutside = source.pin?.fit === 'outside';
    const isSure = (isCertain && !isOutside) || judged.isCertain;
    context.report(at, isCertain ? message : `${message} ${judged.caveat}`, {
      ...details,
      severity: isOutside && !isCertain ? 'info' : details.severity,
      related: isCertain ? [] : judged.related,
      uncertain: !isSure || site.schema.isOpenInSome || details.uncertain,
    });
  }
}

function catalogFaults(context: ResourceContext): { unknownFields: Fault[]; invalidValues: Fault[] } {
  const source = context.once(schemaSource) as CatalogSource;
  const sites = source.schema
    ? sitesBelow({ node: context.resource.root, schema: source.schema, parent: undefined })
    : [];
  const strays = [...strayFields({ sites }), ...sites.flatMap(nearMissesInOpen)];
  return {
    unknownFields: strays.map((stray) => unknownField(stray, context, source)),
    invalidValues: sites.flatMap((site) => invalidValues(site, strays, context)),
  };
}

function sitesBelow(site: CatalogSite, sites: CatalogSite[] = []): CatalogSite[] {
  const { node, schema } = site;
  if (node.isUnknown || node.isNull) return sites;
  sites.push(site);
  for (const child of node.children) {
    const own = node.kind === 'list' ? schema.items : memberSchema(schema, child.name!);
    if (own instanceof CatalogSchema) sitesBelow({ node: child, schema: own, parent: site }, sites);
  }
  return sites;
}

/** Where the server keeps unknown fields, the operator still ignores a misspelt one. */
function nearMissesInOpen(site: CatalogSite): StrayField[] {
  const { type, fields, fieldsByName, values } = site.schema;
  if (values !== ANY || !fields) return [];
  return strayFields({ sites: [{ ...site, schema: { type, fields, fieldsByName } }] })
    .filter(({ field, meant }) => meant && hasShapeOf(field, fields[meant]!))
    .map((stray) => ({ ...stray, site, home: undefined }));
}

function unknownField(stray: StrayField, { resource }: ResourceContext, { kind: { project } }: CatalogSource): Fault {
  const { field, meant, home } = stray;
  const site = stray.site as CatalogSite;
  const elsewhere = site.schema.releasesWith(field.name);
  const range = [...new Set([elsewhere[0], elsewhere.at(-1)])].join(' to ');
  const [advice = '', fix] =
    elsewhere.length > 0
      ? [` It is a field of ${project.name} ${range}.`]
      : (remedy(stray) ?? remedyForMissingLevel(stray) ?? []);
  // A release may well add `targetRefs` beside `targetRef`, but hardly a look-alike of the same shape.
  const lookAlike = meant === undefined ? undefined : fieldSchema(site.schema, meant);
  const isSlip = lookAlike !== undefined && (lookAlike.type === 'any' || hasShapeOf(field, lookAlike));
  return {
    site,
    at: field.key,
    message: unknownFieldIn(stray, resource) + advice,
    fix: lookAlike && !isSlip && !home ? undefined : fix,
    isCertain: elsewhere.length === 0 && (home !== undefined || isSlip),
    uncertain: field.isNull,
  };
}

function invalidValues(site: CatalogSite, strays: readonly StrayField[], context: ResourceContext): Fault[] {
  const { node, schema } = site;
  const fault = (details: Omit<Fault, 'site' | 'at'>) => ({ site, at: placeOf(node), ...details });
  if (!schema.types.some((type) => hasType(node, type)))
    return [fault({ message: typeFault(site), isCertain: true, fix: fixFor(node, schema) })];
  const choices = node.kind === 'scalar' ? schema.enum : undefined;
  if (choices && !choices.includes(node.value)) return [fault(unsupportedValue(site, choices))];
  if (node.kind !== 'scalar' && (context.isFragment || node.hasUnknownKey)) return [];
  const lacks = (name: string) => aboutMissingField(context, `Required value: ${nameOf(site)} lacks ${quote(name)}.`);
  const missing = missingFields(site, strays, context);
  if (missing.length > 0) return missing.map(lacks).map(fault);
  const message = boundFault(site);
  return message === undefined ? [] : [fault({ message })];
}

function unsupportedValue(site: Site, choices: readonly unknown[]): Omit<Fault, 'site' | 'at'> {
  const { node } = site;
  const words = choices.filter((choice) => typeof choice === 'string');
  const shown = choices.map((choice) => JSON.stringify(choice));
  return {
    message: `Unsupported value: ${nameOf(site)} takes ${listed(shown, 'or')}, not ${show(node)}.`,
    // The next `v2` or `RS384` is one character from the last.
    isCertain: closest(node.text, words)?.replace(/\D/g, '') === node.text.replace(/\D/g, ''),
    fix: node.string ? choiceFix(node, words) : undefined,
  };
}

function missingFields(site: Site, strays: readonly StrayField[], { db, resource }: ResourceContext): string[] {
  const { node, schema } = site;
  if (node.kind !== 'map' || !schema.required) return [];
  // An unknown field that begins alike is the required one under its name in another version, and has its own finding.
  const isRenamed = (name: string) =>
    strays.some(({ field }) => node.fields.includes(field) && firstWordOf(field.name) === firstWordOf(name));
  const isExcused = (name: string) =>
    isRenamed(name) || isExplainedByStray(site, name, strays) || isPatchedIn(db, resource, name);
  const missing = schema.required.filter((name) => !node.field(name) && !isExcused(name));
  // A list replaces the stored one whole.
  return missing.length > 0 && (pathOf(site).includes('[') || !mayAmendStoredObject(resource)) ? missing : [];
}

const firstWordOf = (camelCase: string) => camelCase.split(/(?=[A-Z])/)[0];

function boundFault(site: CatalogSite): string | undefined {
  const measure = measureOf(site.node);
  if (!measure) return undefined;
  const [size, min, max, noun] = measure;
  const [low = -Infinity, high = Infinity] = [site.schema.bound(min), site.schema.bound(max)];
  if (!(size < low || size > high)) return undefined;
  const [words, limit] = size < low ? ['at least', low] : ['at most', high];
  return noun
    ? `Invalid value: ${nameOf(site)} must have ${words} ${counted(limit, noun)}, but has ${size}.`
    : `Invalid value: ${nameOf(site)} must be ${words} ${limit}, but it is ${show(site.node)}.`;
}

function measureOf(node: Node): [size: number, min: Bound, max: Bound, noun?: string] | undefined {
  if (node.kind === 'map') return [node.fields.length, 'minProperties', 'maxProperties', 'field'];
  if (node.kind === 'list') return [node.items.length, 'minItems', 'maxItems', 'item'];
  if (node.string !== undefined) return [lengthOf(node.string), 'minLength', 'maxLength', 'character'];
  return node.number === undefined ? undefined : [node.number, 'minimum', 'maximum'];
}
