import { consequenceOf, referencesJudgedBy, type Link } from '../../kubernetes/references/references';
import { mayBeCa } from '../../kubernetes/tls/cert-manager';
import { dataKey, dataKeysOf, mayGainKeys } from '../../kubernetes/data/keys';
import type { Resource } from '../../kubernetes/resource';
import { replaceValue } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import type { Node } from '../../text/tree';
import { listed, quote, show } from '../../text/wording';
import { isAbsent, nearMissOf, probablyMeant, reportNearMiss } from '../shared/near-miss';
import { changeTo, type ResourceContext, resourceRule, unsafeFix } from '../rule';
import { resourceNamespaceIn, USUAL_NAMESPACE } from './resource-namespace';

export const issuerSecret = resourceRule({
  id: 'cert-manager/issuer-secret',
  severity: 'warning',
  summary: "An issuer's Secret lies in another namespace than cert-manager looks in, or lacks the key that is read.",
  why:
    "An Issuer reads Secrets in its own namespace. A ClusterIssuer reads them in the controller's `--cluster-resource-namespace`, " +
    "which the Helm chart sets to cert-manager's own and which is kube-system without the flag.",
  prevents: ['error getting keypair for CA issuer', 'not found in secret'],
  fixes: 'unsafe',
  kinds: ['Issuer', 'ClusterIssuer'],
  example: {
    files: {
      'issuer.yaml': `
        apiVersion: cert-manager.io/v1
        kind: ClusterIssuer
        metadata:
          name: vault
        spec:
          vault:
            server: https://vault.example.com
            path: pki/sign/shop
            auth:
              tokenSecretRef: {name: «vault-access», key: token}
        ---
        apiVersion: v1
        kind: Secret
        metadata: {name: vault-access, namespace: default}
        stringData: {token: example}`,
    },
  },
  check(context) {
    const { resource, scope } = context;
    for (const written of referencesJudgedBy(resource, 'cert-manager/issuer-secret')) {
      const link = resource.kind === 'Issuer' ? written : { ...written, namespace: context.once(installation)?.name };
      if (resource.kind === 'ClusterIssuer' && reportMisplaced(link, context)) continue;
      if (isAbsent(context, link)) reportNearMiss(link, context);
      else checkKey(link.keys[0], scope.find(link).resources, context);
    }
  },
});

const installation = ({ scope }: ResourceContext) => resourceNamespaceIn(scope);

function reportMisplaced(link: Link, context: ResourceContext): boolean {
  const name = link.node;
  const installed = context.once(installation);
  const namespace = installed ? installed.name : USUAL_NAMESPACE;
  if (namespace === undefined) return false;
  const reference = { ...link, namespace };
  const lookAlike = isAbsent(context, reference) ? nearMissOf(reference, context) : undefined;
  if (lookAlike?.difference !== 'namespace') return false;
  const { resource: found } = lookAlike;
  const actual = found.namespace ?? '';
  if (!installed && (actual === 'kube-system' || /cert-?manager/.test(actual))) return false;
  const isLikely = installed !== undefined || isUnlikelyInstallation(actual, context);
  const place = installed ? quote(namespace) : `as a rule its own, ${quote(USUAL_NAMESPACE)}`;
  // A sealed Secret is bound to its namespace, and a Certificate to its Issuer's.
  const written = found.kind === 'Secret' ? found.root.at('metadata', 'namespace') : undefined;
  const setting = installed ? [{ at: installed.at, message: 'This sets the namespace' }] : [];
  const rule = `cert-manager looks for a ClusterIssuer's Secrets in its cluster resource namespace (${place})`;
  context.report(name, `Secret ${show(name)} is in namespace ${quote(actual)}, but ${rule}. ${consequenceOf(link)}`, {
    severity: isLikely ? 'warning' : 'info',
    related: [...probablyMeant(found), ...setting],
    fix: written && unsafeFix(`Move the Secret to ${quote(namespace)}`, replaceValue(written, namespace)),
  });
  return true;
}

/** With no installation in view: the namespace is the default one or an application's, or the files have the usual one too. */
function isUnlikelyInstallation(namespace: string, context: ResourceContext): boolean {
  const { resource, scope } = context;
  const asksThisIssuer = (other: Resource) =>
    other.namespace === namespace &&
    !mayBeCa(other) &&
    other.root.at('spec', 'issuerRef', 'name')?.text === resource.name;
  if (namespace === 'default' || !isAbsent(context, { kind: 'Namespace', name: USUAL_NAMESPACE })) return true;
  return scope.ofKind('Certificate', asksThisIssuer).resources.length > 0;
}

function checkKey(key: Node | undefined, secrets: readonly Resource[], { report }: ResourceContext): void {
  const [secret] = secrets;
  if (!secret || !key?.string || secrets.some((other) => mayGainKeys(other) || dataKey(other, key.text))) return;
  const keys = dataKeysOf(secret).map(({ name }) => name);
  const meant = closest(key.text, keys) ?? (keys.length === 1 ? keys[0] : undefined);
  report(key, `The key ${show(key)} is not found in ${secret.label}, which has ${listed(keys.map(quote), 'and', 5)}.`, {
    related: [{ at: secret.location, message: 'The Secret' }],
    fix: changeTo(key, meant),
  });
}
