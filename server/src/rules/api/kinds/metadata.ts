import { isBuiltInGroup } from '../../../kubernetes/api/built-in-groups';
import * as forms from '../../../kubernetes/api/names';
import type { Resource } from '../../../kubernetes/resource';
import { builtInType, type BuiltInKind } from '../../../schema/pack';
import type { Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import { show } from '../../../text/wording';
import type { ResourceContext } from '../../rule';
import {
  all,
  anyCase,
  dnsLabel,
  dnsSubdomain,
  each,
  fieldValue,
  ignored,
  is,
  keysNamed,
  labels,
  matching,
  maxTotalBytes,
  membersOf,
  must,
  named,
  noLongerThan,
  notTogether,
  optional,
  prefixOf,
  qualifiedName,
  required,
  requireFields,
  sameFor,
  siteAt,
  uncertain,
  UNSET,
  when,
  type Constraint,
  type Spec,
  type TypeTable,
  type Validator,
} from '../constraints';

const STANDARD_FINALIZERS = ['kubernetes', 'orphan', 'foregroundDeletion'];
/** Groups whose objects may have any qualified name as a finalizer. */
const FREE_FINALIZERS = /^(admissionregistration|apiextensions|apiregistration|coordination|node|policy)\b/;
/** Groups of servers other than kube-apiserver, which have their own forms of names. */
const AGGREGATED_GROUPS = /^(authorization|image|oauth|user)\.openshift\.io$/;
const NAMELESS = /Review$/;

/** Any other kind takes a subdomain. */
const NAME_FORMS: Readonly<Record<string, forms.NameForm>> = {
  Namespace: forms.dnsLabel,
  StatefulSet: forms.dnsLabel,
  Service: forms.dnsLabel,
  // The controller adds 11 characters to name a Job, whose name must fit into a label.
  CronJob: noLongerThan(52, forms.dnsSubdomain),
  Role: forms.pathSegment,
  ClusterRole: forms.pathSegment,
  RoleBinding: forms.pathSegment,
  ClusterRoleBinding: forms.pathSegment,
  PodDisruptionBudget: forms.pathSegment,
  CertificateSigningRequest: forms.pathSegment,
  APIService: forms.pathSegment,
  IPAddress: forms.pathSegment,
  Event: forms.pathSegment,
};

export const annotations = all(keysNamed(anyCase(forms.qualifiedName)), maxTotalBytes(256 * 1024));

export const finalizerName = all(
  qualifiedName,
  must(
    'be a standard finalizer name or have a domain, as "example.com/name" does',
    (name) => name.includes('/') || STANDARD_FINALIZERS.includes(name),
    { kind: 'name' },
  ),
);

/** For an annotation that says the same as a field, or as an older annotation. */
export function requireAgreement(annotation: Site | undefined, other: Node | undefined, validator: Validator): void {
  if (annotation?.node.string === undefined || other?.string === undefined || annotation.node.string === other.string)
    return;
  const demand = `the annotation must match "${other.name}" (${show(other)}) when both are specified`;
  validator.refuse('conflict', annotation, demand);
}

const oneController: Constraint = (site, validator) => {
  const [first, ...others] = membersOf(site).filter(({ node }) => node.get('controller')?.boolean);
  // The server drops exact copies first.
  const second = others.find(({ node }) => JSON.stringify(node) !== JSON.stringify(first!.node));
  if (second)
    validator.refuse('conflict', siteAt(second, 'controller')!, 'only one reference can have "controller" set to true');
};

const anyMetadata: Spec = {
  labels,
  annotations,
  finalizers: [each(qualifiedName), notTogether('orphan', 'foregroundDeletion')],
  managedFields: ignored,
  ownerReferences: [
    oneController,
    each(
      sameFor(['apiVersion', 'kind', 'name', 'uid'], required),
      { apiVersion: matching(/^([^/]*\/)?[^/]+$/, 'have a version') },
      when(is('apiVersion', 'v1'), { kind: must('not be Event', (kind) => kind !== 'Event') }),
    ),
  ],
};

const namesIn = (form: forms.NameForm): Spec => [
  { name: named(form), generateName: named(prefixOf(form)) },
  (site, validator) => {
    if (!site.node.field('name')?.string && fieldValue(site.node, 'generateName') === UNSET)
      requireFields(site, ['name'], validator);
  },
];

const ofAggregatedKind = all(anyMetadata, { name: named(forms.pathSegment) });
const ofUnknownKind = all(
  ofAggregatedKind,
  uncertain('Only an aggregated API or a cluster-wide kind could allow it.', {
    name: dnsSubdomain,
    namespace: dnsLabel,
  }),
);
const ofCustomKind = all(
  anyMetadata,
  namesIn(forms.dnsSubdomain),
  uncertain('Only a cluster-wide kind allows it.', { namespace: dnsLabel }),
);

/** `isCovered`: the tables have this kind. */
export function metadataOfBuiltIn({ apiVersion, kind, namespaced }: BuiltInKind, isCovered: boolean): Spec {
  if (NAMELESS.test(kind)) return [];
  const hasCoreFinalizers = isCovered && !FREE_FINALIZERS.test(apiVersion) && (kind !== 'Event' || apiVersion !== 'v1');
  return {
    metadata: [
      required,
      anyMetadata,
      namesIn(isCovered ? (NAME_FORMS[kind] ?? forms.dnsSubdomain) : forms.pathSegment),
      namespaced ? { namespace: dnsLabel } : [],
      hasCoreFinalizers ? { finalizers: each(finalizerName) } : [],
    ],
  };
}

/** The object's own `metadata`, with its schema even if the kind has none. */
export function metadataSite({ resource, release, sites: [root] }: ResourceContext): Site | undefined {
  const node = resource.root.get('metadata');
  const schema = node && builtInType('meta.v1.ObjectMeta', release.version);
  return node && schema && { node, schema, parent: root };
}

/** For a kind that is not built in, or that the chosen release does not serve. */
export function checkOtherMetadata(validator: Validator): void {
  const [root] = validator.context.sites;
  const site = metadataSite(validator.context);
  if (root) requireFields(root, ['metadata'], validator);
  if (!site) return;
  (hasFreeName(validator.resource) ? ofAggregatedKind : root ? ofCustomKind : ofUnknownKind)(site, validator);
}

/** A built-in kind has the same form of name in all its versions. */
function hasFreeName({ group = '', kind = '' }: Resource): boolean {
  return AGGREGATED_GROUPS.test(group) || (isBuiltInGroup(group) && NAME_FORMS[kind] === forms.pathSegment);
}

export const metadataTypes: TypeTable = {
  // Checked above, and only at the top of an object.
  'meta.v1.OwnerReference': { apiVersion: optional, kind: optional, name: optional, uid: optional },
};
