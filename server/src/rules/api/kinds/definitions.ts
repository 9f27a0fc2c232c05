// CustomResourceDefinitions. Their schemas are in definition-schemas.ts, and their CEL is compiled elsewhere.
import { schemaAtPath } from '../../../kubernetes/custom/field-path';
import { customSchemaOf } from '../../../kubernetes/custom/schema';
import { nameOf, type Site } from '../../../schema/walk';
import { replaceValue } from '../../../text/edit/edits';
import { parseRequestUri } from '../../../values/request-uri';
import { quote } from '../../../text/wording';
import { changeTo, unsafeFix } from '../../rule';
import {
  all,
  dns1035Label,
  dnsSubdomain,
  each,
  fieldValue,
  fieldValueAt,
  forbidden,
  hasKnownKeys,
  is,
  isNot,
  itemsAt,
  kindName,
  matching,
  maxItems,
  maxLength,
  must,
  notEmptyIfSet,
  oneOf,
  optional,
  required,
  siteAt,
  unique,
  uniqueBy,
  unlessZero,
  when,
  type Constraint,
  type TypeTable,
} from '../constraints';
import { clientConfig, knowsAReviewVersion, serviceReference } from './admission';
import { rootSchema } from './definition-schemas';
import * as forms from '../../../kubernetes/api/names';

const APPROVAL = 'api-approved.kubernetes.io';

const namedAfterItsPlural: Constraint = (crd, validator) => {
  const name = siteAt(crd, 'metadata', 'name');
  const [plural, group] = [crd.node.at('spec', 'names', 'plural')?.string, crd.node.at('spec', 'group')?.string];
  const wanted = `${plural}.${group}`;
  if (!name?.node.string || !plural || !group || name.node.string === wanted) return;
  const fix = forms.hasForm(wanted, forms.dnsSubdomain) ? changeTo(name.node, wanted) : undefined;
  const demand = `the name must be spec.names.plural+"."+spec.group, which is ${quote(wanted)}`;
  validator.refuse('conflict', name, demand, { fix });
};

const approvalText = must(
  'be a URL or a reason that starts with "unapproved"',
  (text) => text.startsWith('unapproved') || Boolean(parseRequestUri(text)?.host),
);

const approvedIfProtected: Constraint = (crd, validator) => {
  const group = siteAt(crd, 'spec', 'group');
  if (!group || !/(^|\.)(k8s|kubernetes)\.io$/.test(group.node.string ?? '')) return;
  const approval = siteAt(crd, 'metadata', 'annotations', APPROVAL);
  if (approval) approvalText(approval, validator);
  else if (fieldValueAt(crd.node, 'metadata', 'annotations', APPROVAL) === '') {
    const advice = 'a group of your own, or one below x-k8s.io, needs none';
    validator.refuse('missing', group, `protected groups must have the approval annotation "${APPROVAL}"; ${advice}`);
  }
};

const stopStoring = ({ node, parent }: Site) =>
  unsafeFix(`Do not store ${quote(parent!.node.get('name')?.text ?? '')}`, replaceValue(node, false));

const oneStorageVersion: Constraint = (list, validator) => {
  const versions = itemsAt(list);
  const flags = versions.map(({ node }) => fieldValue(node, 'storage'));
  const [first, ...more] = versions
    .filter((_, index) => flags[index] === true)
    .map((version) => siteAt(version, 'storage')!);
  const demand = 'a CRD must have exactly one version marked as storage version';
  for (const again of more) {
    const fix = [again, first!].map(stopStoring);
    validator.refuse('conflict', again, demand, {
      related: [{ at: first!.node, message: 'This version is stored too.' }],
      fix,
    });
  }
  const isMisplaced = versions.some(({ node }) => validator.isMisplaced(node, 'storage'));
  if (versions.length > 0 && !isMisplaced && flags.every((flag) => flag === '' || flag === false)) {
    validator.refuse('missing', list, demand, { found: 'but none has "storage: true"' });
  }
};

const listKindDiffers: Constraint = (names, validator) => {
  const [kind, listKind] = [names.node.get('kind')?.string, siteAt(names, 'listKind')];
  if (kind && listKind?.node.string === kind)
    validator.refuse('conflict', listKind, 'kind and listKind may not be the same');
  if (kind && kind.length > 59 && !listKind) {
    validator.refuse('name', siteAt(names, 'kind')!, 'the kind with "List" added must be no more than 63 characters');
  }
};

const selectsAScalar: Constraint = (version, validator) => {
  const written = version.node.at('schema', 'openAPIV3Schema');
  if (!written || !hasKnownKeys(written)) return;
  const typeAt = (path: string) => schemaAtPath(customSchemaOf(written), path)?.node.get('type')?.text ?? '';
  const isSelectable = (path: string) =>
    !/\[|^\.metadata(\.|$)/.test(path) && ['string', 'boolean', 'integer'].includes(typeAt(path));
  const jsonPath = must('point to a string, boolean or integer field of the schema, outside metadata', isSelectable);
  all({ selectableFields: each({ jsonPath }) })(version, validator);
};

/** The type has no fields, which its published schema cannot tell from having any. */
const noSuchField: Constraint = (site, validator) => {
  if (site.node.hasUnknownName) return;
  validator.refuse('conflict', site, `"status" must be empty, so ${nameOf(site)} is an unknown field`, {
    at: site.node.key,
  });
};

const pathBelow = (...tops: string[]) =>
  must(`be a JSON path under ${tops.join(' or ')}`, (path) => tops.some((top) => path.startsWith(`${top}.`)), {
    mend: (path) => `.${path}`,
  });

export const definitionTypes: TypeTable = {
  'apiextensions.v1.CustomResourceDefinition': [namedAfterItsPlural, approvedIfProtected],
  'apiextensions.v1.CustomResourceDefinitionSpec': {
    group: [dnsSubdomain, matching(/\./, 'be a domain with at least one dot')],
    scope: oneOf('Cluster', 'Namespaced'),
    versions: [uniqueBy('name'), oneStorageVersion],
    preserveUnknownFields: unlessZero(forbidden),
  },
  'apiextensions.v1.CustomResourceDefinitionNames': [
    { plural: dns1035Label, singular: dns1035Label, kind: kindName, listKind: kindName },
    { shortNames: each(dns1035Label), categories: each(dns1035Label) },
    listKindDiffers,
  ],
  'apiextensions.v1.CustomResourceDefinitionVersion': [
    {
      name: dns1035Label,
      served: optional,
      storage: optional,
      schema: required,
      deprecationWarning: [
        notEmptyIfSet,
        maxLength(256),
        matching(/^[\p{L}\p{M}\p{N}\p{P}\p{S} ]*$/u, 'only contain printable characters'),
      ],
      selectableFields: [uniqueBy('jsonPath'), maxItems(8)],
    },
    when(isNot('deprecated', true), { deprecationWarning: forbidden }),
    selectsAScalar,
  ],
  'apiextensions.v1.CustomResourceValidation': { openAPIV3Schema: [required, rootSchema] },
  'apiextensions.v1.CustomResourceColumnDefinition': {
    type: oneOf('boolean', 'date', 'integer', 'number', 'string'),
    format: oneOf('byte', 'date', 'date-time', 'double', 'float', 'int32', 'int64', 'password'),
    jsonPath: must('be a simple JSON path starting with "."', (path) => path.startsWith('.'), {
      mend: (path) => `.${path}`,
    }),
  },
  'apiextensions.v1.CustomResourceSubresources': { status: each(noSuchField) },
  'apiextensions.v1.CustomResourceSubresourceScale': {
    specReplicasPath: pathBelow('.spec'),
    statusReplicasPath: pathBelow('.status'),
    labelSelectorPath: pathBelow('.spec', '.status'),
  },
  'apiextensions.v1.CustomResourceConversion': [
    { strategy: oneOf('None', 'Webhook') },
    when(is('strategy', 'Webhook'), {
      webhook: [required, { clientConfig: required, conversionReviewVersions: required }],
    }),
    when(is('strategy', 'None'), { webhook: { clientConfig: forbidden, conversionReviewVersions: forbidden } }),
  ],
  'apiextensions.v1.WebhookConversion': {
    conversionReviewVersions: [optional, unique, each(dns1035Label), knowsAReviewVersion],
  },
  'apiextensions.v1.WebhookClientConfig': clientConfig,
  'apiextensions.v1.ServiceReference': serviceReference,
};
