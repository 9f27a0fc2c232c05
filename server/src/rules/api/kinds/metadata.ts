import { isBuiltInGroup } from '../../../kubernetes/api/built-in-groups';
import * as forms from '../../../kubernetes/api/names';
import type { NameForm } from '../../../kubernetes/api/names';
import type { Resource } from '../../../kubernetes/resource';
import { builtInType, type BuiltInKind } from '../../../schema/pack';
import type { Site } from '../../../schema/walk';
import type { ResourceContext } from '../../rule';
import {
  alike,
  all,
  anyCase,
  atMostBytes,
  demandFields,
  dnsLabel,
  dnsSubdomain,
  doubtfully,
  each,
  ignored,
  is,
  keysNamed,
  labels,
  matching,
  membersOf,
  must,
  named,
  noLongerThan,
  notTogether,
  optional,
  prefixOf,
  qualifiedName,
  required,
  settingOf,
  siteAt,
  UNSET,
  when,
  type Constraint,
  type Judge,
  type Spec,
  type TypeTable,
} from '../vocabulary';

const STANDARD_FINALIZERS = ['kubernetes', 'orphan', 'foregroundDeletion'];
/** Groups whose objects may have any qualified name as a finalizer. */
const FREE_FINALIZERS = /^(admissionregistration|apiextensions|apiregistration|coordination|node|policy)\b/;
/** Groups of servers other than kube-apiserver, which have their own forms of names. */
const AGGREGATED_GROUPS = /^(authorization|image|oauth|user)\.openshift\.io$/;
const NAMELESS = /Review$/;

/** Any other kind takes a subdomain. */
const NAME_FORMS: Readonly<Record<string, NameForm>> = {
  Namespace: forms.dnsLabel,
  StatefulSet: forms.dnsLabel,
  Service: forms.dnsLabel,
  // The controller adds 11 characters to name a Job, whose name must fit into a label.
  CronJob: noLongerThan(52, forms.dnsSubdomain),
  ...Object.fromEntries(
    [
      'Role',
      'ClusterRole',
      'RoleBinding',
      'ClusterRoleBinding',
      'PodDisruptionBudget',
      'CertificateSigningRequest',
      'APIService',
      'IPAddress',
      'Event',
    ].map((kind) => [kind, forms.pathSegment]),
  ),
};

export const annotations = all(keysNamed(anyCase(forms.qualifiedName)), atMostBytes(256 * 1024));

export const finalizerName = all(
  qualifiedName,
  must(
    'be a standard finalizer name or have a domain, as "example.com/name" does',
    (name) => name.includes('/') || STANDARD_FINALIZERS.includes(name),
    undefined,
    'name',
  ),
);

const oneController: Constraint = (site, judge) => {
  const [first, ...others] = membersOf(site).filter(({ node }) => node.get('controller')?.boolean);
  // The server drops exact copies first.
  const second = others.find(({ node }) => JSON.stringify(node) !== JSON.stringify(first!.node));
  if (second)
    judge.refuse('conflict', siteAt(second, 'controller')!, 'only one reference can have "controller" set to true');
};

const anyMetadata: Spec = {
  labels,
  annotations,
  finalizers: [each(qualifiedName), notTogether('orphan', 'foregroundDeletion')],
  managedFields: ignored,
  ownerReferences: [
    oneController,
    each(
      alike(['apiVersion', 'kind', 'name', 'uid'], required),
      { apiVersion: matching(/^([^/]*\/)?[^/]+$/, 'have a version') },
      when(is('apiVersion', 'v1'), { kind: must('not be Event', (kind) => kind !== 'Event') }),
    ),
  ],
};

const namesIn = (form: NameForm): Spec => [
  { name: named(form), generateName: named(prefixOf(form)) },
  (site, judge) => {
    if (!site.node.field('name')?.string && settingOf(site.node, 'generateName') === UNSET)
      demandFields(site, ['name'], judge);
  },
];

const ofAggregatedKind = all(anyMetadata, { name: named(forms.pathSegment) });
const ofUnknownKind = all(
  ofAggregatedKind,
  doubtfully('Only an aggregated API or a cluster-wide kind could allow it.', {
    name: dnsSubdomain,
    namespace: dnsLabel,
  }),
);
const ofCustomKind = all(
  anyMetadata,
  namesIn(forms.dnsSubdomain),
  doubtfully('Only a cluster-wide kind allows it.', { namespace: dnsLabel }),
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
export function judgeOtherMetadata(judge: Judge): void {
  const [root] = judge.context.sites;
  const site = metadataSite(judge.context);
  if (root) demandFields(root, ['metadata'], judge);
  if (!site) return;
  (hasFreeName(judge.resource) ? ofAggregatedKind : root ? ofCustomKind : ofUnknownKind)(site, judge);
}

/** A built-in kind has the same form of name in all its versions. */
function hasFreeName({ group = '', kind = '' }: Resource): boolean {
  return AGGREGATED_GROUPS.test(group) || (isBuiltInGroup(group) && NAME_FORMS[kind] === forms.pathSegment);
}

export const metadataTypes: TypeTable = {
  // Checked above, and only at the top of an object.
  'meta.v1.OwnerReference': { apiVersion: optional, kind: optional, name: optional, uid: optional },
};
