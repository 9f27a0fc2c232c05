// A CRD of v1 has its schema, subresources and columns in each version, and the schema must be structural.
import type { Data } from '../../../text/edit/render';
import { restructure } from '../../../text/edit/restructure';
import type { Node } from '../../../text/tree';
import type { Resource } from '../../../kubernetes/resource';
import { byHand, type Migration } from './migration';

type Fields = Record<string, Data | undefined>;

const PRESERVE = 'x-kubernetes-preserve-unknown-fields';
const PER_VERSION = ['validation', 'subresources', 'additionalPrinterColumns', 'preserveUnknownFields'];
const ANY_OBJECT = { type: 'object', [PRESERVE]: true };
const STRUCTURE = /^(type|additionalProperties|default|title|description|nullable|x-kubernetes-.*)$/;

export function migrateDefinition(resource: Resource): Migration {
  const spec = resource.root.get('spec');
  const written = spec?.get('versions')?.items ?? [];
  if (!spec || (written.length === 0 && !spec.get('version'))) return byHand('It needs a version.');
  const isProtected = /(^|\.)(k8s|kubernetes)\.io$/.test(spec.get('group')?.text ?? '');
  if (isProtected && !resource.annotation('api-approved.kubernetes.io'))
    return byHand('Its group needs the annotation api-approved.kubernetes.io.');
  const schemas = [...spec.select('validation.openAPIV3Schema'), ...spec.select('versions[].schema.openAPIV3Schema')];
  if (schemas.some((schema) => hasTypedBranch(schema, false))) {
    return byHand('Its schema must be structural, with no types or descriptions below anyOf, oneOf, allOf and not.');
  }

  const wasOpen = spec.get('preserveUnknownFields')?.boolean !== false;
  const inVersion = (version: Node | undefined): Fields => {
    const schema = version?.at('schema', 'openAPIV3Schema') ?? spec.at('validation', 'openAPIV3Schema');
    const columns = version?.get('additionalPrinterColumns') ?? spec.get('additionalPrinterColumns');
    return {
      ...(version ? fieldsOf(version) : { name: spec.get('version'), served: true, storage: true }),
      subresources: version?.get('subresources') ?? spec.get('subresources'),
      additionalPrinterColumns: columns?.items.map(withRenamedPath),
      schema: { openAPIV3Schema: schema ? structural(schema, wasOpen, true) : ANY_OBJECT },
    };
  };
  const dropped = ['version', 'versions', ...PER_VERSION];
  const conversion = spec.get('conversion');
  const isConverted = conversion?.get('webhookClientConfig') !== undefined;
  if (isConverted) dropped.push('conversion');
  const additions = {
    scope: spec.get('scope') ? undefined : 'Namespaced',
    versions: (written.length > 0 ? written : [undefined]).map(inVersion),
    conversion: isConverted ? withWebhook(conversion!) : undefined,
  };
  const moves = Object.fromEntries(dropped.map((name) => [name, null]));
  const caveat = 'The server will then drop the fields that a nested schema does not list.';
  return {
    edits: [restructure(spec, { moves, additions })],
    caveat: wasOpen && schemas.length > 0 ? caveat : undefined,
  };
}

const fieldsOf = (map: Node): Fields => Object.fromEntries(map.fields.map((field) => [field.name, field]));

function withRenamedPath(column: Node): Fields {
  return { ...fieldsOf(column), JSONPath: undefined, jsonPath: column.get('JSONPath') ?? column.get('jsonPath') };
}

function withWebhook(conversion: Node): Fields {
  const conversionReviewVersions = conversion.get('conversionReviewVersions') ?? ['v1beta1'];
  const webhook = { conversionReviewVersions, clientConfig: conversion.get('webhookClientConfig') };
  return { strategy: conversion.get('strategy'), webhook };
}

function isIntOrString(schema: Node): boolean {
  const branches = schema.get('anyOf')?.items.map((branch) => JSON.stringify(branch));
  return branches?.sort().join() === '{"type":"integer"},{"type":"string"}';
}

function hasTypedBranch(schema: Node, isBranch: boolean): boolean {
  if (isBranch && schema.fields.some(({ name }) => STRUCTURE.test(name))) return true;
  const someAt = (paths: string[], areBranches: boolean) =>
    paths.some((path) => schema.select(path).some((part) => hasTypedBranch(part, areBranches)));
  const branches = [...(isIntOrString(schema) ? [] : ['anyOf[]']), 'oneOf[]', 'allOf[]', 'not'];
  return someAt(branches, true) || someAt(['properties.*', 'items', 'additionalProperties'], isBranch);
}

/** Adds the types that the schema only implies. What needs no change stays the node that it is, and so keeps its spelling. */
function structural(schema: Node, wasOpen: boolean, isRoot = false): Data {
  if (schema.kind !== 'map') return schema;
  const changes: Fields = {};
  const properties = schema.get('properties')?.fields ?? [];
  const mend = (property: Node) =>
    isRoot && property.name === 'metadata' ? { type: 'object' } : structural(property, wasOpen);
  const mended = properties.map((property) => [property.name, mend(property)] as const);
  if (mended.some(([, data], index) => data !== properties[index])) changes.properties = Object.fromEntries(mended);
  for (const part of [...schema.select('items'), ...schema.select('additionalProperties')]) {
    const data = structural(part, wasOpen);
    if (data !== part) changes[part.name!] = data;
  }
  const hasFields = properties.length > 0 || schema.get('additionalProperties') !== undefined;
  const type = schema.get('type')?.text ?? (isRoot || hasFields ? 'object' : schema.get('items') ? 'array' : undefined);
  if (type && !schema.get('type')) changes.type = type;
  if (type === 'array' && !schema.get('items')) changes.items = { [PRESERVE]: true };
  const takesEither = schema.get('x-kubernetes-int-or-string') !== undefined;
  if (isIntOrString(schema) && !takesEither)
    Object.assign(changes, { anyOf: undefined, 'x-kubernetes-int-or-string': true });
  else if (!takesEither && !schema.get(PRESERVE) && (!type || (wasOpen && type === 'object' && (isRoot || !hasFields))))
    changes[PRESERVE] = true;
  return Object.keys(changes).length === 0
    ? schema
    : { ...(changes.type ? { type } : {}), ...fieldsOf(schema), ...changes };
}
