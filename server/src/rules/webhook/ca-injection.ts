import { CERT_MANAGER, certificatesBehind, INJECT_FROM, isToBeReplaced } from '../../kubernetes/cert-manager';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace } from '../../kubernetes/scope';
import { secretField, secretFields } from '../../kubernetes/secret-fields';
import { TLS_CLIENT_KINDS } from '../../kubernetes/tls-clients';
import { addField, replaceValue, type Edits } from '../../text/edits';
import type { Data } from '../../text/render';
import { closest } from '../../text/similar';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { resourceRule, safeFix, unsafeFix, type ResourceContext } from '../rule';
import { callsOf } from './calls';
import { webhookExample } from './examples';

interface Source {
  readonly node: Node;
  readonly namespace: string;
  readonly name: string;
}

const ALLOW_INJECTION = `${CERT_MANAGER}/allow-direct-injection`;
const PHRASE = '("certificate signed by unknown authority")';
const NOTHING_INJECTED = `so nothing is injected ${PHRASE}`;

export const caInjection = resourceRule({
  id: 'webhook/ca-injection',
  severity: 'error',
  summary: "cert-manager's injector will not find the CA that an annotation names.",
  why:
    '`inject-ca-from` takes `NAMESPACE/NAME` of a Certificate, not of its Secret. `inject-ca-from-secret` needs a Secret with `ca.crt` and the annotation ' +
    '`cert-manager.io/allow-direct-injection: "true"`. Otherwise the injector only logs it, caBundle stays empty and every call fails.',
  prevents: ['certificate signed by unknown authority'],
  fixes: 'safe',
  needsIndex: true,
  kinds: TLS_CLIENT_KINDS,
  example: {
    files: {
      'webhook.yaml': webhookExample({ annotation: 'cert-manager.io/inject-ca-from: «shop/policy-tls»' }),
      'certificate.yaml': `
        apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata: { name: serving, namespace: shop }
        spec:
          secretName: policy-tls
          dnsNames: [policy.shop.svc]
          issuerRef: { name: shop-ca }`,
    },
  },
  check(context) {
    const fromCertificate = sourceOf(context, INJECT_FROM, 'Certificate');
    if (fromCertificate) checkCertificate(context, fromCertificate);
    const fromSecret = sourceOf(context, `${INJECT_FROM}-secret`, 'Secret');
    if (fromSecret) checkSecret(context, fromSecret);
  },
});

/** Reports a value without a namespace. */
function sourceOf({ resource, scope, report }: ResourceContext, annotation: string, kind: string): Source | undefined {
  const node = resource.annotation(annotation);
  if (!node?.string || isToBeReplaced(node.text)) return undefined;
  const slash = node.text.indexOf('/');
  const name = node.text.slice(slash + 1);
  if (slash > 0) return { node, namespace: node.text.slice(0, slash), name };
  const { resources, isDistant } = scope.find({ kind, name });
  const [namespace, ...others] = new Set(resources.map((each) => each.namespace));
  report(node, `${annotation} takes NAMESPACE/NAME, and ${show(node)} has no namespace, ${NOTHING_INJECTED}.`, {
    fix: namespace === undefined || others.length > 0 ? undefined : changeTo(node, `${namespace}/${name}`, !isDistant),
  });
  return undefined;
}

function checkCertificate(context: ResourceContext, source: Source): void {
  const { scope, report } = context;
  const { node, namespace, name } = source;
  const match = scope.find({ kind: 'Certificate', group: CERT_MANAGER, name, namespace });
  if (match.resources.length > 0) return checkSameAuthority(context, source, match.resources);
  if (match.isUnknown) return;

  const [maker] = certificatesBehind(scope.find({ kind: 'Secret', name, namespace }));
  const [namesake] = scope.find({ kind: 'Certificate', group: CERT_MANAGER, name }).resources;
  const neighbours = scope.neighbours('Certificate').filter((each) => each.group === CERT_MANAGER && mayShareNamespace(each, namespace));
  const similar = closest(name, neighbours.flatMap((each) => each.name ?? []));
  const meant = maker ?? namesake ?? neighbours.find((each) => similar !== undefined && each.name === similar);
  if (meant?.name === undefined) {
    const [secret] = scope.find({ kind: 'Secret', group: '', name, namespace }).resources;
    const message = `${show(node)} is a Secret, which needs inject-ca-from-secret. inject-ca-from takes a Certificate, ${NOTHING_INJECTED}.`;
    if (secret) report(node, message, { uncertain: true });
    return;
  }
  const fault = maker ? `${show(node)} names the Secret, not the Certificate that makes it` : `There is no Certificate ${show(node)}`;
  report(node, `${fault}, ${NOTHING_INJECTED}. Did you mean ${meant.label}?`, {
    uncertain: !scope.isLive,
    related: [{ at: meant.location, message: meant.label }],
    fix: changeTo(node, `${meant.namespace ?? namespace}/${meant.name}`, false),
  });
}

/** A self-signed Issuer gives each Certificate a CA of its own. */
function checkSameAuthority(context: ResourceContext, { node, namespace }: Source, named: readonly Resource[]): void {
  const isSelfSigned = (certificate: Resource) => {
    const reference = certificate.root.at('spec', 'issuerRef');
    const kind = reference?.get('kind')?.string ?? 'Issuer';
    const name = reference?.get('name')?.string ?? '';
    const { resources } = context.scope.find({ kind, name, namespace: kind === 'Issuer' ? certificate.namespace : undefined });
    return resources.length > 0 && resources.every(({ root }) => root.get('spec')?.field('selfSigned'));
  };
  const isStranger = (certificate: Resource) => !named.includes(certificate) && isSelfSigned(certificate);
  const call = context.once(callsOf).find(({ requested, served }) => served.length === 0 && requested.length > 0 && requested.every(isStranger));
  const [served] = call?.requested ?? [];
  if (served?.name === undefined) return;
  context.report(node, `The pods serve the self-signed ${served.label}, which the CA of ${show(node)} does not verify ${PHRASE}.`, {
    uncertain: true,
    related: [{ at: served.location, message: 'The served Certificate' }],
    fix: changeTo(node, `${served.namespace ?? namespace}/${served.name}`, false),
  });
}

function checkSecret({ scope, report }: ResourceContext, { node, namespace, name }: Source): void {
  const match = scope.find({ kind: 'Secret', group: '', name, namespace });
  const requests = certificatesBehind(match);
  const owners = [...match.resources, ...requests];
  const [owner] = owners;
  if (!owner) return;
  const path = requests.length > 0 ? ['spec', 'secretTemplate', 'annotations'] : ['metadata', 'annotations'];
  const allows = ({ root }: Resource) => root.at(...path)?.holdsUnknown === true || root.at(...path, ALLOW_INJECTION)?.text === 'true';
  const related = [{ at: owner.location, message: owner.label }];
  if (!owners.some(allows)) {
    const where = requests.length > 0 ? `The secretTemplate of ${owner.label}` : owner.label;
    report(node, `${where} lacks the annotation ${ALLOW_INJECTION}: "true", ${NOTHING_INJECTED}.`, {
      uncertain: match.isDistant || requests.length > 0,
      related,
      fix: unsafeFix(`Allow injection from ${owner.label}`, setAt(owner.root, [...path, ALLOW_INJECTION], 'true')),
    });
  }
  const lacksCa = (secret: Resource) => secretFields(secret).some((field) => field.node.string) && !secretField(secret, 'ca.crt');
  if (requests.length > 0 || !owners.every(lacksCa)) return;
  report(node, `${owner.label} has no ca.crt, ${NOTHING_INJECTED}.`, { uncertain: match.isDistant, related });
}

function changeTo(node: Node, value: string, isSafe: boolean) {
  return (isSafe ? safeFix : unsafeFix)(`Change to ${quote(value)}`, replaceValue(node, value));
}

function setAt(map: Node, [name = '', ...rest]: readonly string[], value: string): Edits {
  const field = map.field(name);
  if (field) return rest.length > 0 ? setAt(field, rest, value) : replaceValue(field, value);
  return addField(map, name, rest.reduceRight<Data>((inner, key) => ({ [key]: inner }), value));
}
