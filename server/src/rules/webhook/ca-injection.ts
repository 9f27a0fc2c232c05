import { referencesJudgedBy, type Link } from '../../kubernetes/references/references';
import {
  CERT_MANAGER,
  certificatesBehind,
  findCertificate,
  INJECT_FROM,
  isToBeReplaced,
  mayBeCa,
} from '../../kubernetes/tls/cert-manager';
import { certificatesOf } from '../../kubernetes/tls/certificate-places';
import { rootAuthorityOf } from '../../kubernetes/tls/issuers';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace } from '../../kubernetes/scope/scope';
import { secretField, secretFields } from '../../kubernetes/data/secret-fields';
import { TLS_CLIENT_KINDS } from '../../kubernetes/tls/tls-clients';
import { describeFailure } from '../../pki/verdict';
import { addField, renameKey, replaceValue, type Edits } from '../../text/edit/edits';
import type { Data } from '../../text/edit/render';
import { closest } from '../../util/similar';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { changeTo, type ResourceContext, resourceRule, unsafeFix } from '../rule';
import { callsOf } from './calls';
import { webhookExample } from './examples';
import { servedFailure, untrustedSigner } from './trust';

const ALLOW_INJECTION = `${CERT_MANAGER}/allow-direct-injection`;
const PHRASE = '("certificate signed by unknown authority")';
const NOTHING_INJECTED = `so nothing is injected ${PHRASE}`;

export const caInjection = resourceRule({
  id: 'webhook/ca-injection',
  severity: 'error',
  summary: "cert-manager's injector will not find the CA that an annotation names, or will inject the wrong one.",
  why:
    '`inject-ca-from` takes `NAMESPACE/NAME` of a Certificate, not of its Secret. `inject-ca-from-secret` needs a Secret with `ca.crt` and the annotation ' +
    '`cert-manager.io/allow-direct-injection: "true"`. Otherwise the injector only logs it, caBundle stays empty and every call fails.',
  prevents: ['certificate signed by unknown authority'],
  fixes: 'safe',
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
    for (const link of referencesJudgedBy(context.resource, 'webhook/ca-injection')) {
      if (isToBeReplaced(link.node.text)) continue;
      if (link.node.text.indexOf('/') <= 0) reportNoNamespace(context, link);
      else if (link.kind === 'Secret') checkSecret(context, link);
      else checkCertificate(context, link);
    }
  },
});

function reportNoNamespace({ scope, report }: ResourceContext, { node, kind, name }: Link): void {
  const { resources, isDistant } = scope.find({ kind, name });
  const [namespace, ...others] = new Set(resources.map((each) => each.namespace));
  const fix = namespace === undefined || others.length > 0 ? undefined : changeTo(node, `${namespace}/${name}`);
  report(node, `${node.name} takes NAMESPACE/NAME, and ${show(node)} has no namespace, ${NOTHING_INJECTED}.`, {
    fix: fix && { ...fix, isSafe: !isDistant },
  });
}

function checkCertificate(context: ResourceContext, source: Link): void {
  const { scope, report } = context;
  const { node, namespace, name } = source;
  const match = scope.find(source);
  if (match.resources.length > 0) return checkSameAuthority(context, source, match.resources);
  if (match.is === 'unknown') return;

  const [creator] = certificatesBehind(scope.find({ kind: 'Secret', name, namespace }));
  const [namesake] = findCertificate(scope, name).resources;
  const neighbours = scope
    .neighbours('Certificate')
    .filter((each) => each.group === CERT_MANAGER && mayShareNamespace(each, namespace));
  const names = neighbours.flatMap((each) => each.name ?? []);
  const similar = closest(name, names);
  const meant = creator ?? namesake ?? neighbours.find((each) => similar !== undefined && each.name === similar);
  if (meant?.name === undefined) {
    const [secret] = scope.find({ kind: 'Secret', group: '', name, namespace }).resources;
    if (!secret) return checkSameAuthority(context, source, []);
    const message = `${show(node)} is a Secret, which needs inject-ca-from-secret. inject-ca-from takes a Certificate, ${NOTHING_INJECTED}.`;
    return report(node, message, { uncertain: true });
  }
  const fault = creator
    ? `${show(node)} names the Secret, not the Certificate that makes it`
    : `There is no Certificate ${show(node)}`;
  report(node, `${fault}, ${NOTHING_INJECTED}. Did you mean ${meant.label}?`, {
    uncertain: !scope.isLive,
    related: [{ at: meant.location, message: meant.label }],
    fix: changeTo(node, `${meant.namespace ?? namespace}/${meant.name}`),
  });
}

/** `named` is empty where the Certificate is out of view. That one cannot share the CA of a self-signed server. */
function checkSameAuthority(context: ResourceContext, { node, namespace }: Link, named: readonly Resource[]): void {
  const { scope, report } = context;
  const hasOtherCa = (request: Resource) => {
    if (named.includes(request)) return false;
    const own = rootAuthorityOf(scope, request);
    if (own === request && !mayBeCa(request)) return true;
    const isOtherRoot = (other: Resource) => (rootAuthorityOf(scope, other) ?? own) !== own;
    return own !== undefined && named.length > 0 && named.every(isOtherRoot);
  };
  const call = context
    .once(callsOf)
    .find(({ requested, served }) => served.length === 0 && requested.length > 0 && requested.every(hasOtherCa));
  const [served] = call?.requested ?? [];
  if (served?.name === undefined) return;
  report(node, `The pods serve ${served.label}, which has another CA than ${show(node)} ${PHRASE}.`, {
    uncertain: true,
    related: [{ at: served.location, message: 'The served Certificate' }],
    fix: changeTo(node, `${served.namespace ?? namespace}/${served.name}`),
  });
}

function checkSecret(context: ResourceContext, source: Link): void {
  const { scope, report } = context;
  const { node } = source;
  const match = scope.find(source);
  const requests = certificatesBehind(match);
  if (requests.length > 0) return checkAllowed(context, node, requests, true);
  const [secret] = match.resources;
  if (!secret) return match.is === 'unknown' ? undefined : checkNotCertificate(context, source);
  checkAllowed(context, node, match.resources, match.isDistant);

  const related = [{ at: secret.location, message: secret.label }];
  const lacksCa = (each: Resource) =>
    secretFields(each).some(({ node }) => node.string) && !secretField(each, 'ca.crt');
  if (match.resources.every(lacksCa))
    report(node, `${secret.label} has no ca.crt, ${NOTHING_INJECTED}.`, { uncertain: match.isDistant, related });
  // In a cluster the injector has had its turn, and the caBundle itself is judged.
  const clause = match.resources.length === 1 && !scope.isLive ? whyUntrusted(context, secret) : undefined;
  if (!clause) return;
  const message = `The ca.crt that will be injected from ${secret.label} is the wrong one: ${clause}.`;
  report(node, message, { uncertain: true, related });
}

/** `owners` are Secrets, or the Certificates that make them. */
function checkAllowed({ report }: ResourceContext, node: Node, owners: readonly Resource[], uncertain: boolean): void {
  const owner = owners[0]!;
  const isSecret = owner.kind === 'Secret';
  const path = isSecret ? ['metadata', 'annotations'] : ['spec', 'secretTemplate', 'annotations'];
  if (owners.some(({ root }) => root.at(...path)?.holdsUnknown || root.at(...path, ALLOW_INJECTION)?.text === 'true'))
    return;
  const where = isSecret ? owner.label : `The secretTemplate of ${owner.label}`;
  report(node, `${where} lacks the annotation ${ALLOW_INJECTION}: "true", ${NOTHING_INJECTED}.`, {
    uncertain,
    related: [{ at: owner.location, message: owner.label }],
    fix: unsafeFix(`Allow injection from ${owner.label}`, setAt(owner.root, [...path, ALLOW_INJECTION], 'true')),
  });
}

function checkNotCertificate({ resource, scope, report }: ResourceContext, { node, namespace, name }: Link): void {
  const [certificate] = findCertificate(scope, name, namespace).resources;
  if (!certificate) return;
  const fault = `${show(node)} is a Certificate, which needs inject-ca-from`;
  const edits = resource.annotation(INJECT_FROM) ? undefined : renameKey(node, INJECT_FROM);
  report(node, `${fault}. inject-ca-from-secret takes a Secret, ${NOTHING_INJECTED}.`, {
    uncertain: true,
    related: [{ at: certificate.location, message: certificate.label }],
    fix: unsafeFix(`Change to ${INJECT_FROM}`, edits),
  });
}

/** Why the Secret's `ca.crt` will not verify what answers one of the object's calls, as a clause. */
function whyUntrusted(context: ResourceContext, secret: Resource): string | undefined {
  const anchors = certificatesOf(secret, 'ca.crt');
  for (const call of anchors.length > 0 ? context.once(callsOf) : []) {
    const found = servedFailure(context, call, anchors);
    if (found) return `${describeFailure(found.fault, 'ca.crt')}, so it does not verify ${found.served.secret.label}`;
    const issued = untrustedSigner(context, call, anchors, 'ca.crt');
    if (issued) return issued.clause;
  }
  return undefined;
}

function setAt(map: Node, [name = '', ...rest]: readonly string[], value: string): Edits {
  const field = map.field(name);
  if (field) return rest.length > 0 ? setAt(field, rest, value) : replaceValue(field, value);
  const nested = rest.reduceRight<Data>((inner, key) => ({ [key]: inner }), value);
  return addField(map, name, nested);
}
