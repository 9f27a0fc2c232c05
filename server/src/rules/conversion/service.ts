import { referencesJudgedBy, type Link } from '../../kubernetes/references/references';
import { isToBeReplaced } from '../../kubernetes/tls/cert-manager';
import { servicePortsAt } from '../../kubernetes/workloads/ports';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace, type Match, type Scope } from '../../kubernetes/scope/scope';
import { addField, combine, replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { listed, quote, show } from '../../text/wording';
import { probablyMeant } from '../shared/near-miss';
import { differsByPrefix, isTypoOf } from '../reference/likeness';
import { resourceRule, unsafeFix, type Details, type ResourceContext } from '../rule';

const CONSEQUENCE =
  'The CRD applies, and every request in another version than the stored one then fails (conversion webhook failed).';

export const conversionService = resourceRule({
  id: 'conversion/service',
  severity: 'warning',
  summary: "A CRD's conversion webhook names a Service or port that the release does not have.",
  why:
    'Nothing refuses the CRD, and its storage version keeps working, so the fault shows much later. ' +
    'The usual cause is a stand-alone CRD file with a fixed name beside a Helm release, which puts its own name in front.',
  prevents: ['conversion webhook for', 'service "cert-manager-webhook" not found'],
  fixes: 'unsafe',
  kinds: ['CustomResourceDefinition'],
  example: {
    files: {
      'release.yaml': `
        apiVersion: v1
        kind: Service
        metadata: {name: platform-cert-manager-webhook, namespace: cert-manager}
        spec:
          ports: [{port: 443}]
        ---
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: issuers.cert-manager.io}
        spec:
          group: cert-manager.io
          scope: Namespaced
          names: {kind: Issuer, plural: issuers}
          versions:
            - {name: v1alpha2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
            - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
          conversion:
            strategy: Webhook
            webhook:
              conversionReviewVersions: [v1]
              clientConfig:
                service: {name: «cert-manager-webhook», namespace: cert-manager}`,
    },
  },
  check(context) {
    const [link] = referencesJudgedBy(context.resource, 'conversion/service');
    if (!link?.namespaceNode?.string || isToBeReplaced(link.name) || isToBeReplaced(link.namespaceNode.text)) return;
    const match = context.scope.find(link);
    if (match.resources.length > 0) checkPort(link, match, context);
    // What a cluster shows to be absent is the business of cluster/missing-service.
    else if (match.is === 'unseen') reportMissing(link, context);
  },
});

function reportMissing({ node, name, namespace = '', namespaceNode }: Link, context: ResourceContext): void {
  const [meant, ...rivals] = candidates(name, namespace, context.scope);
  if (meant?.name === undefined) return;
  const moves = !mayShareNamespace(meant, namespace);
  const edits = combine(
    meant.name === name ? [] : replaceValue(node, meant.name),
    moves ? replaceValue(namespaceNode!, meant.namespace!) : [],
  );
  const labels = [meant, ...rivals].map(({ label }) => label);
  const fault = `The release lacks Service ${quote(`${namespace}/${name}`)}, which the conversion webhook calls. It has ${listed(labels, 'and', 4)}.`;
  reportFault(context, meant.name === name ? namespaceNode! : node, fault, {
    related: probablyMeant(meant),
    fix: rivals.every(({ label }) => label === meant.label) ? unsafeFix(`Call ${meant.label}`, edits) : undefined,
  });
}

/** The most telling likeness first. Many operators call their Service `webhook-service`, so a likeness in another namespace must stand close by. */
function candidates(name: string, namespace: string, scope: Scope): readonly Resource[] {
  const resembles = ({ name: other = '' }: Resource) => differsByPrefix(name, other) || isTypoOf(name, other);
  const isWebhookOfNamespace = (other: Resource) => other.namespace === namespace && /webhook/.test(other.name ?? '');
  const likenesses: [accepts: (other: Resource) => boolean, mayBeDistant: boolean][] = [
    [(other) => other.namespace === namespace && resembles(other), true],
    [(other) => other.name === name || resembles(other), false],
    [isWebhookOfNamespace, false],
  ];
  for (const [accepts, mayBeDistant] of likenesses) {
    const { resources, isDistant } = scope.ofKind('Service', (other) => other.group === '' && accepts(other));
    if (resources.length > 0 && (mayBeDistant || !isDistant)) return resources;
  }
  return [];
}

function checkPort({ node, holder, port, row }: Link, { resources }: Match, context: ResourceContext): void {
  const wanted = port ? port.number : row.defaultPort;
  if (wanted === undefined) return;
  const portsOf = ({ root }: Resource) => root.select('spec.ports[].port');
  const mayServe = (other: Resource) =>
    servicePortsAt(other, wanted).length > 0 ||
    portsOf(other).length === 0 ||
    portsOf(other).some(({ number }) => number === undefined);
  if (resources.some(mayServe)) return;
  const ports = portsOf(resources[0]!);
  const first = ports[0]!.number!;
  const edits = port ? replaceValue(port, first) : addField(holder, 'port', first);
  reportFault(context, port ?? node, `${resources[0]!.label} has no port ${wanted}, only ${listed(ports.map(show))}.`, {
    related: [{ at: ports[0]!, message: "The Service's port" }],
    fix: ports.length === 1 ? unsafeFix(`Use port ${first}`, edits) : undefined,
  });
}

function reportFault({ resource, report }: ResourceContext, at: Node, fault: string, details: Details): void {
  const isCalled = resource.root.select('spec.versions[]').length !== 1;
  if (isCalled) report(at, `${fault} ${CONSEQUENCE}`, details);
  else report(at, `${fault} Nothing calls it while the CRD has a single version.`, { ...details, severity: 'info' });
}
