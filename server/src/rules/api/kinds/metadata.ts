import * as forms from '../../../kubernetes/names';
import type { NameForm } from '../../../kubernetes/names';
import { builtInKind, builtInType } from '../../../schema/pack';
import { nameOf, type Site } from '../../../schema/walk';
import type { ResourceContext } from '../../rule';
import {
  all, anyCase, demandFields, dnsLabel, doubtfully, each, ignored, keysNamed, labels, membersOf, must, named, noLongerThan, notTogether, optional,
  prefixOf, qualifiedName, required, settingOf, siteAt, type Constraint, type Judge, type TypeTable,
} from '../vocabulary';

const MOST_ANNOTATION_BYTES = 256 * 1024;
const STANDARD_FINALIZERS = ['kubernetes', 'orphan', 'foregroundDeletion'];
/** Groups whose objects may have any qualified name as a finalizer. */
const FREE_FINALIZERS = /^(admissionregistration|apiextensions|apiregistration|coordination|node|policy)\b/;
const NAMELESS = /Review$/;

/** Any other kind takes a subdomain. */
const NAME_FORMS: Readonly<Record<string, NameForm>> = {
  Namespace: forms.dnsLabel,
  StatefulSet: forms.dnsLabel,
  Service: forms.dnsLabel,
  // The controller adds 11 characters to name a Job, whose name must fit into a label.
  CronJob: noLongerThan(52, forms.dnsSubdomain),
  ...Object.fromEntries(
    ['Role', 'ClusterRole', 'RoleBinding', 'ClusterRoleBinding', 'PodDisruptionBudget', 'CertificateSigningRequest', 'APIService', 'IPAddress', 'Event']
      .map((kind) => [kind, forms.pathSegment]),
  ),
};

export const annotations = all(keysNamed(anyCase(forms.qualifiedName)), (site, judge) => {
  const bytes = site.node.fields.reduce((sum, { name, string }) => sum + Buffer.byteLength(name) + Buffer.byteLength(string ?? ''), 0);
  if (bytes > MOST_ANNOTATION_BYTES) judge.refuse('value', site, `${nameOf(site)} must have at most ${MOST_ANNOTATION_BYTES} bytes`, { found: `not ${bytes}` });
});

export const finalizerName = all(
  qualifiedName,
  must('be a standard finalizer name or have a domain, as "example.com/name" does', (name) => name.includes('/') || STANDARD_FINALIZERS.includes(name), undefined, 'name'),
);

const oneController: Constraint = (site, judge) => {
  const [first, ...others] = membersOf(site).filter(({ node }) => node.get('controller')?.boolean);
  // The server drops exact copies first.
  const second = others.find(({ node }) => JSON.stringify(node) !== JSON.stringify(first!.node));
  if (second) judge.refuse('conflict', siteAt(second, 'controller')!, 'only one reference can have "controller" set to true');
};

const anyMetadata = all({
  labels,
  annotations,
  finalizers: [each(qualifiedName), notTogether('orphan', 'foregroundDeletion')],
  managedFields: ignored,
  ownerReferences: [
    oneController,
    each({ apiVersion: [required, must('be a version, with or without a group', (text) => /^([^/]*\/)?[^/]+$/.test(text))], kind: required, name: required, uid: required }),
  ],
});
const coreFinalizers = all({ finalizers: each(finalizerName) });
const namespaceName = all({ namespace: dnsLabel });
const namesOfUnknownKind = all(
  { name: named(forms.pathSegment) },
  doubtfully('Only an aggregated API or a cluster-wide kind could allow it.', { name: named(forms.dnsSubdomain), namespace: dnsLabel }),
);

const nameConstraints = new Map<NameForm, Constraint>();

function namesIn(form: NameForm): Constraint {
  if (!nameConstraints.has(form)) nameConstraints.set(form, all({ name: named(form), generateName: named(prefixOf(form)) }));
  return nameConstraints.get(form)!;
}

/** The object's own `metadata`, with its schema even if the kind has none. */
export function metadataSite({ resource, release, sites: [root] }: ResourceContext): Site | undefined {
  const node = resource.root.get('metadata');
  const schema = node && builtInType('meta.v1.ObjectMeta', release.version);
  return node && schema && { node, schema, parent: root };
}

/** The server checks the metadata of every kind alike, but for the name. `isCovered`: the tables have this built-in kind. */
export function judgeMetadata(judge: Judge, isCovered: boolean): void {
  const { resource: { apiVersion = '', kind = '', group = '', root }, sites } = judge.context;
  const builtIn = builtInKind(apiVersion, kind);
  if (builtIn && NAMELESS.test(kind)) return;
  const site = metadataSite(judge.context);
  if (sites[0] && settingOf(root, 'metadata') === '') demandFields(sites[0], ['metadata'], judge);
  if (!site) return;
  anyMetadata(site, judge);
  if (!sites[0]) return namesOfUnknownKind(site, judge);
  if (settingOf(site.node, 'generateName') === '') demandFields(site, ['name'], judge);
  namesIn(builtIn && !isCovered ? forms.pathSegment : (builtIn && NAME_FORMS[kind]) || forms.dnsSubdomain)(site, judge);
  if (builtIn?.namespaced) namespaceName(site, judge);
  else if (!builtIn) doubtfully('Only a cluster-wide kind allows it.', namespaceName)(site, judge);
  if (isCovered && !FREE_FINALIZERS.test(group) && (kind !== 'Event' || group !== '')) coreFinalizers(site, judge);
}

export const metadataTypes: TypeTable = {
  // Checked above, and only at the top of an object.
  'meta.v1.OwnerReference': { apiVersion: optional, kind: optional, name: optional, uid: optional },
};
