import { CERT_MANAGER, isToBeReplaced } from '../../kubernetes/tls/cert-manager';
import { issuerNamed } from '../../kubernetes/tls/issuers';
import { addField, renameKey, replaceValue, type Edits } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { isAbsent, probablyMeant, reportNearMiss } from '../shared/near-miss';
import { resourceRule, unsafeFix, type ResourceContext } from '../rule';
import { USUAL_NAMESPACE } from './resource-namespace';

type IssuerKind = 'Issuer' | 'ClusterIssuer';

interface IssuerLink {
  readonly name: Node;
  readonly kind: IssuerKind;
  /** Why it means that kind, as a clause. */
  readonly reason: string;
  /** Where the kind is written, if it is. */
  readonly kindAt: Node | undefined;
  changeKind(kind: IssuerKind): Edits;
}

const ANNOTATIONS = { Issuer: `${CERT_MANAGER}/issuer`, ClusterIssuer: `${CERT_MANAGER}/cluster-issuer` };
const CONSEQUENCE = 'No certificate is issued (Referenced issuer not found).';

export const issuerReference = resourceRule({
  id: 'cert-manager/issuer-reference',
  severity: 'error',
  summary:
    'A Certificate or Ingress asks for an issuer of the wrong kind, in the wrong namespace, or by a misspelt name.',
  why:
    "The object is accepted and stays not ready. With no `kind`, a reference means an Issuer in the object's own namespace. On an Ingress, " +
    '`cert-manager.io/issuer` means an Issuer and `cert-manager.io/cluster-issuer` a ClusterIssuer. An issuer that is merely absent is not reported.',
  prevents: ['Referenced "Issuer" not found', 'must be one of Issuer or ClusterIssuer'],
  fixes: 'unsafe',
  needsIndex: true,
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
    const { kind, group } = context.resource;
    const link =
      kind === 'Ingress' || kind === 'Gateway'
        ? annotatedLink(context)
        : group === CERT_MANAGER
          ? fieldLink(context)
          : undefined;
    if (link?.name.string && !isToBeReplaced(link.name.string)) checkLink(link, context);
  },
});

function fieldLink({ resource, report }: ResourceContext): IssuerLink | undefined {
  const reference = resource.root.at('spec', 'issuerRef');
  const [name, kindAt, group] = ['name', 'kind', 'group'].map((key) => reference?.get(key));
  if (group?.string?.startsWith(`${CERT_MANAGER}/`)) {
    report(
      group,
      `The group takes no version, so ${show(group)} passes for an external issuer's and no controller answers.`,
      {
        fix: unsafeFix(`Change to ${CERT_MANAGER}`, replaceValue(group, CERT_MANAGER)),
      },
    );
  }
  if (!reference || !name || isForeign(group) || (kindAt && kindAt.string === undefined)) return undefined;
  const kind = kindAt?.string || 'Issuer';
  if (kind === 'Issuer' || kind === 'ClusterIssuer') {
    const changeKind = (other: IssuerKind) =>
      kindAt ? replaceValue(kindAt, other) : addField(reference, 'kind', other);
    return { name, kind, kindAt, changeKind, reason: kindAt ? 'issuerRef asks for' : 'With no kind, issuerRef means' };
  }
  const meant = closest(kind, Object.keys(ANNOTATIONS));
  const advice = meant ? '' : ' An external issuer needs its "group" too.';
  report(kindAt!, `The kind must be one of Issuer or ClusterIssuer, not ${show(kindAt!)}.${advice}`, {
    fix: meant === undefined ? undefined : unsafeFix(`Change to ${meant}`, replaceValue(kindAt!, meant)),
  });
  return undefined;
}

function annotatedLink({ resource }: ResourceContext): IssuerLink | undefined {
  const [plain, clusterWide] = [
    resource.annotation(ANNOTATIONS.Issuer),
    resource.annotation(ANNOTATIONS.ClusterIssuer),
  ];
  const name = plain ?? clusterWide;
  if (!name || (plain && clusterWide)) return undefined;
  const [kindAt, group] = [
    resource.annotation(`${CERT_MANAGER}/issuer-kind`),
    resource.annotation(`${CERT_MANAGER}/issuer-group`),
  ];
  const implied = plain ? 'Issuer' : 'ClusterIssuer';
  const kind = kindAt ? kindAt.string : implied;
  if (isForeign(group) || (kind !== 'Issuer' && kind !== 'ClusterIssuer')) return undefined;
  const changeKind = (other: IssuerKind) => {
    if (kindAt) return replaceValue(kindAt, other);
    // A group may not stand beside cluster-issuer.
    return group ? undefined : renameKey(name, ANNOTATIONS[other]);
  };
  return { name, kind, kindAt, changeKind, reason: `${(kindAt ?? name).name} means` };
}

const isForeign = (group: Node | undefined) => group !== undefined && group.text !== '' && group.text !== CERT_MANAGER;

function checkLink(link: IssuerLink, context: ResourceContext): void {
  const { name, kind, kindAt, reason } = link;
  const { namespace } = context.resource;
  const referenceTo = (wanted: IssuerKind) => issuerNamed(wanted, name.text, namespace);
  if (!isAbsent(context, referenceTo(kind))) return;
  const otherKind = kind === 'Issuer' ? 'ClusterIssuer' : 'Issuer';
  const {
    resources: [namesake],
    isDistant,
  } = context.scope.find(referenceTo(otherKind));
  // Only a namespace in common ties an Issuer far off to this object.
  const isStranger = isDistant && otherKind === 'Issuer' && !(namesake?.namespace && namespace);
  if (!namesake || isStranger) {
    if (!reportNearMiss(name, referenceTo(kind), CONSEQUENCE, context) && kind === 'Issuer')
      reportCentralIssuer(name, context);
    return;
  }
  const article = (word: IssuerKind) => (word === 'Issuer' ? 'an Issuer' : 'a ClusterIssuer');
  context.report(
    kindAt ?? name,
    `${reason} ${article(kind)}, but ${quote(name.text)} is ${article(otherKind)}. ${CONSEQUENCE}`,
    {
      uncertain: true,
      related: probablyMeant(namesake),
      fix: unsafeFix(`Refer to the ${otherKind}`, link.changeKind(otherKind)),
    },
  );
}

/** An Issuer that is kept with cert-manager itself was most likely meant for all namespaces, wherever its file lies. */
function reportCentralIssuer(name: Node, { resource, scope, report }: ResourceContext): void {
  const { resources } = scope.find({ kind: 'Issuer', group: CERT_MANAGER, name: name.text });
  const [central] = resources;
  if (!central || !resources.every(({ namespace }) => namespace === USUAL_NAMESPACE)) return;
  const fault = `Issuer ${show(name)} is looked for in namespace ${quote(resource.namespace ?? '')}, but is in ${quote(USUAL_NAMESPACE)}`;
  report(name, `${fault}; only a ClusterIssuer serves other namespaces. ${CONSEQUENCE}`, {
    uncertain: true,
    related: probablyMeant(central),
  });
}
