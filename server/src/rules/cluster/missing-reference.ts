import { CERT_MANAGER } from '../../kubernetes/cert-manager';
import { FilesOverCluster } from '../../kubernetes/cluster/cluster-scope';
import { isBuiltInObject, referencesOf, type Use } from '../../kubernetes/references';
import type { Reference } from '../../kubernetes/scope';
import { quote, show } from '../../text/wording';
import { resourceRule, type ResourceContext } from '../rule';

/** What follows from each kind of reference. Those that the API server calls are left to cluster/missing-service. */
const EFFECTS: Partial<Record<Use, string>> = {
  env: 'the container cannot start ("CreateContainerConfigError")',
  volume: 'the pod cannot start ("MountVolume.SetUp failed")',
  account: 'no pod is made ("error looking up service account")',
  claim: 'the pod is not scheduled ("persistentvolumeclaim not found")',
  backend: 'requests for it are not served',
  tls: 'a default certificate is served instead',
  role: 'the binding grants nothing',
  scale: 'nothing is scaled ("FailedGetScale")',
  pull: 'images are pulled without it',
  subject: 'the binding grants it nothing yet',
};
const HARMLESS: readonly Use[] = ['pull', 'subject'];

export const missingReference = resourceRule({
  id: 'cluster/missing-reference',
  severity: 'warning',
  summary: 'A file refers to an object that neither the files nor the cluster have.',
  why: `Without a cluster, an object that is out of view may be made elsewhere. With one, its absence is known: unless something makes it before
this file is applied, what refers to it will not work. What the user may not read is never taken for absent.`,
  prevents: ['CreateContainerConfigError', 'MountVolume.SetUp failed', 'error looking up service account', 'namespaces "NAME" not found'],
  needsIndex: true,
  example: { files: {} },
  check(context) {
    const { resource, scope, report } = context;
    if (!(scope instanceof FilesOverCluster)) return;
    checkNamespace(context, scope);
    if (resource.root.at('metadata', 'namespace')?.isUnknown) return;
    checkIssuer(context);
    for (const link of referencesOf(resource)) {
      const effect = EFFECTS[link.use];
      if (!effect || link.optional || link.namespaceNode?.isUnknown || isBuiltInObject(link) || !scope.find(link).isAbsent) continue;
      report(link.node, `Neither the cluster nor these files have ${labelOf(link)}, so ${effect}.`, { severity: HARMLESS.includes(link.use) ? 'info' : undefined });
    }
  },
});

function checkNamespace({ resource, report }: ResourceContext, scope: FilesOverCluster): void {
  const { namespace: name, kind = '', group, root } = resource;
  if (name === undefined || scope.live.cluster.api.preferred(kind, group)?.isNamespaced === false || !scope.find({ kind: 'Namespace', group: '', name }).isAbsent) return;
  const node = root.at('metadata', 'namespace')!;
  report(node, `Neither the cluster nor these files have the namespace ${show(node)} ("namespaces ${quote(name)} not found").`);
}

/** One of the other kind is left to cert-manager/issuer-reference, which offers the fix. */
function checkIssuer({ resource, scope, report }: ResourceContext): void {
  const reference = resource.kind === 'Certificate' && resource.group === CERT_MANAGER ? resource.root.at('spec', 'issuerRef') : undefined;
  const node = reference?.get('name');
  if (!reference || !node?.string || reference.holdsUnknown || (reference.get('group')?.text || CERT_MANAGER) !== CERT_MANAGER) return;
  const issuers = ['Issuer', 'ClusterIssuer'].map((kind) => ({ kind, group: CERT_MANAGER, name: node.text, namespace: kind === 'Issuer' ? resource.namespace : undefined }));
  const wanted = issuers.find(({ kind }) => kind === (reference.get('kind')?.text || 'Issuer'));
  if (!wanted || !issuers.every((issuer) => scope.find(issuer).isAbsent)) return;
  report(node, `Neither the cluster nor these files have ${labelOf(wanted)}, so no certificate is issued.`);
}

function labelOf({ kind, name, namespace }: Reference): string {
  return `${kind} ${quote(namespace === undefined ? name : `${namespace}/${name}`)}`;
}
