import { CERT_MANAGER, mayBeCa } from '../../kubernetes/tls/cert-manager';
import { dataKey, dataKeysOf, mayGainKeys } from '../../kubernetes/data/keys';
import type { Resource } from '../../kubernetes/resource';
import { replaceValue } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import type { Node } from '../../text/tree';
import { listed, quote, show } from '../../text/wording';
import { isAbsent, nearMissOf, probablyMeant, reportNearMiss } from '../shared/near-miss';
import { resourceRule, unsafeFix, type ResourceContext } from '../rule';
import { resourceNamespaceIn, USUAL_NAMESPACE } from './resource-namespace';

const CONSEQUENCE = 'The issuer cannot work (secret not found).';

export const issuerSecret = resourceRule({
  id: 'cert-manager/issuer-secret',
  severity: 'warning',
  summary: "An issuer's Secret lies in another namespace than cert-manager looks in, or lacks the key that is read.",
  why:
    "An Issuer reads Secrets in its own namespace. A ClusterIssuer reads them in the controller's `--cluster-resource-namespace`, " +
    "which the Helm chart sets to cert-manager's own and which is kube-system without the flag.",
  prevents: ['error getting keypair for CA issuer', 'not found in secret'],
  fixes: 'unsafe',
  needsIndex: true,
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
    const spec = resource.root.get('spec');
    if (resource.group !== CERT_MANAGER || !spec) return;
    for (const name of secretNamesIn(spec)) {
      if (!name.string) continue;
      const namespace = resource.kind === 'Issuer' ? resource.namespace : context.once(installation)?.name;
      const reference = { kind: 'Secret', group: '', name: name.string, namespace };
      if (resource.kind === 'ClusterIssuer' && reportMisplaced(name, context)) continue;
      if (isAbsent(context, reference)) reportNearMiss(name, reference, CONSEQUENCE, context);
      else checkKey(name.parent?.get('key'), scope.find(reference).resources, context);
    }
  },
});

const installation = ({ scope }: ResourceContext) => resourceNamespaceIn(scope);

/** cert-manager makes the ACME account's key itself, and what a webhook solver reads is its own affair. */
function secretNamesIn(node: Node): Node[] {
  if (node.name === 'privateKeySecretRef' || node.name === 'webhook' || node.name === 'http01') return [];
  if (node.name === 'secretName') return [node];
  if (/secretRef$|^credentialsRef$/i.test(node.name ?? '')) return node.select('name');
  return node.children.flatMap(secretNamesIn);
}

function reportMisplaced(name: Node, context: ResourceContext): boolean {
  const installed = context.once(installation);
  const namespace = installed ? installed.name : USUAL_NAMESPACE;
  const reference = { kind: 'Secret', group: '', name: name.text, namespace };
  const lookAlike =
    namespace !== undefined && isAbsent(context, reference) ? nearMissOf(name, reference, context) : undefined;
  if (lookAlike?.difference !== 'namespace') return false;
  const { resource: found } = lookAlike;
  const actual = found.namespace ?? '';
  if (!installed && (actual === 'kube-system' || /cert-?manager/.test(actual))) return false;
  const isLikely = installed !== undefined || isHardlyItsNamespace(actual, context);
  const place = installed ? quote(namespace!) : `as a rule its own, ${quote(USUAL_NAMESPACE)}`;
  const written = found.root.at('metadata', 'namespace');
  const rule = `cert-manager looks for a ClusterIssuer's Secrets in its cluster resource namespace (${place})`;
  context.report(name, `Secret ${show(name)} is in namespace ${quote(actual)}, but ${rule}. ${CONSEQUENCE}`, {
    severity: isLikely ? 'warning' : 'info',
    related: [
      ...probablyMeant(found),
      ...(installed ? [{ at: installed.at, message: 'This sets the namespace' }] : []),
    ],
    // A sealed Secret is bound to its namespace, and a Certificate to its Issuer's.
    fix:
      found.kind === 'Secret'
        ? unsafeFix(`Move the Secret to ${quote(namespace!)}`, written && replaceValue(written, namespace!))
        : undefined,
  });
  return true;
}

/** With no installation in view: the namespace is the default one or an application's, or the files have the usual one too. */
function isHardlyItsNamespace(namespace: string, context: ResourceContext): boolean {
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
    fix: meant === undefined ? undefined : unsafeFix(`Change to ${quote(meant)}`, replaceValue(key, meant)),
  });
}
