import { CERT_MANAGER, isToBeReplaced } from '../../kubernetes/tls/cert-manager';
import { consequenceOf, referencesJudgedBy, type Link } from '../../kubernetes/references/references';
import { addField, renameKey, replaceValue, type Edits } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import { quote, show } from '../../text/wording';
import { isAbsent, probablyMeant, reportNearMiss } from '../shared/near-miss';
import { resourceRule, unsafeFix, type ResourceContext, type ResourceRule } from '../rule';
import { USUAL_NAMESPACE } from './resource-namespace';

const ANNOTATIONS = { Issuer: `${CERT_MANAGER}/issuer`, ClusterIssuer: `${CERT_MANAGER}/cluster-issuer` };

export const issuerReference: ResourceRule = resourceRule({
  id: 'cert-manager/issuer-reference',
  severity: 'error',
  summary:
    'A Certificate or Ingress asks for an issuer of the wrong kind, in the wrong namespace, or by a misspelt name.',
  why:
    "The object is accepted and stays not ready. With no `kind`, a reference means an Issuer in the object's own namespace. On an Ingress, " +
    '`cert-manager.io/issuer` means an Issuer and `cert-manager.io/cluster-issuer` a ClusterIssuer. An issuer that is merely absent is not reported.',
  prevents: ['Referenced "Issuer" not found', 'must be one of Issuer or ClusterIssuer'],
  fixes: 'unsafe',
  kinds: ['Certificate', 'CertificateRequest', 'Ingress', 'Gateway'],
  example: {
    files: {
      'certificate.yaml': `
        apiVersion: cert-manager.io/v1
        kind: ClusterIssuer
        metadata:
          name: internal
        spec:
          selfSigned: {}
        ---
        apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata:
          name: shop
        spec:
          secretName: shop-tls
          dnsNames: [shop.example.com]
          issuerRef:
            name: «internal»`,
    },
  },
  check(context) {
    if (context.resource.group === CERT_MANAGER) checkKindAndGroup(context);
    const [link, rival] = referencesJudgedBy(context.resource, issuerReference.id);
    if (link && !rival && !isToBeReplaced(link.name) && isAbsent(context, link)) reportAbsence(link, context);
  },
});

function checkKindAndGroup({ resource, report }: ResourceContext): void {
  const [name, kind, group] = ['name', 'kind', 'group'].map((key) => resource.root.at('spec', 'issuerRef', key));
  if (group?.string?.startsWith(`${CERT_MANAGER}/`)) {
    const message = `The group takes no version, so ${show(group)} passes for an external issuer's and no controller answers.`;
    report(group, message, { fix: unsafeFix(`Change to ${CERT_MANAGER}`, replaceValue(group, CERT_MANAGER)) });
  }
  if (!name || (group?.text || CERT_MANAGER) !== CERT_MANAGER || !kind?.string || Object.hasOwn(ANNOTATIONS, kind.text))
    return;
  const meant = closest(kind.text, Object.keys(ANNOTATIONS));
  const advice = meant ? '' : ' An external issuer needs its "group" too.';
  report(kind, `The kind must be one of Issuer or ClusterIssuer, not ${show(kind)}.${advice}`, {
    fix: meant === undefined ? undefined : unsafeFix(`Change to ${meant}`, replaceValue(kind, meant)),
  });
}

function changeKind({ node, holder, kindNode, row }: Link, kind: keyof typeof ANNOTATIONS): Edits {
  if (kindNode) return replaceValue(kindNode, kind);
  if (holder.name === 'issuerRef') return addField(holder, 'kind', kind);
  // A group may not stand beside cluster-issuer.
  return holder.get(row.groupAt!) ? undefined : renameKey(node, ANNOTATIONS[kind]);
}

function reportAbsence(link: Link, context: ResourceContext): void {
  const { node: name, kind, kindNode, holder } = link;
  const { namespace } = context.resource;
  const otherKind = kind === 'Issuer' ? 'ClusterIssuer' : 'Issuer';
  const match = context.scope.find({
    ...link,
    kind: otherKind,
    namespace: otherKind === 'Issuer' ? namespace : undefined,
  });
  const [namesake] = match.resources;
  // Only a namespace in common ties an Issuer far off to this object.
  const isUnrelated = match.isDistant && otherKind === 'Issuer' && !(namesake?.namespace && namespace);
  if (!namesake || isUnrelated) {
    if (!reportNearMiss(link, context) && kind === 'Issuer') reportCentralIssuer(link, context);
    return;
  }
  const inField = kindNode ? 'issuerRef asks for' : 'With no kind, issuerRef means';
  const reason = holder.name === 'issuerRef' ? inField : `${(kindNode ?? name).name} means`;
  const article = (word: string) => (word === 'Issuer' ? 'an Issuer' : 'a ClusterIssuer');
  const fault = `${reason} ${article(kind)}, but ${quote(name.text)} is ${article(otherKind)}.`;
  context.report(kindNode ?? name, `${fault} ${consequenceOf(link)}`, {
    uncertain: true,
    related: probablyMeant(namesake),
    fix: unsafeFix(`Refer to the ${otherKind}`, changeKind(link, otherKind)),
  });
}

/** An Issuer that is kept with cert-manager itself was most likely meant for all namespaces, wherever its file lies. */
function reportCentralIssuer(link: Link, { resource, scope, report }: ResourceContext): void {
  const name = link.node;
  const { resources } = scope.find({ ...link, namespace: undefined });
  const [central] = resources;
  if (!central || !resources.every(({ namespace }) => namespace === USUAL_NAMESPACE)) return;
  const fault = `Issuer ${show(name)} is looked for in namespace ${quote(resource.namespace ?? '')}, but is in ${quote(USUAL_NAMESPACE)}`;
  report(name, `${fault}; only a ClusterIssuer serves other namespaces. ${consequenceOf(link)}`, {
    uncertain: true,
    related: probablyMeant(central),
  });
}
