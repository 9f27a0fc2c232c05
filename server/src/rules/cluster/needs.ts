// What must exist in a cluster for an object to work.
import { CERT_MANAGER, isToBeReplaced } from '../../kubernetes/tls/cert-manager';
import { podTemplateOf } from '../../kubernetes/workloads/pods';
import { isBuiltInObject, referencesOf, type Link, type Use } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import type { Reference } from '../../kubernetes/scope/scope';
import type { Node } from '../../text/tree';
import { objectReferencesOf } from '../cluster-api/objects';

export interface Need extends Reference {
  /** The name. */
  readonly node: Node;
  /** What follows from its absence, as a clause. */
  readonly effect: string;
  readonly isHarmless?: boolean;
  /** It is part of an add-on, such as a storage driver, that is often installed apart from what uses it. */
  readonly isOfAddOn?: boolean;
  /** Where it is one of the references that `referencesOf` knows. */
  readonly link?: Link;
}

/** Those that the API server calls are left to cluster/missing-service. */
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

const PRIORITY_CLASS = {
  kind: 'PriorityClass',
  group: 'scheduling.k8s.io',
  effect: 'no pod is made ("no PriorityClass with name")',
};
const RUNTIME_CLASS = {
  kind: 'RuntimeClass',
  group: 'node.k8s.io',
  effect: 'no pod is made ("pod rejected: RuntimeClass")',
};
const STORAGE_CLASS = {
  kind: 'StorageClass',
  group: 'storage.k8s.io',
  effect: 'the claim stays Pending ("ProvisioningFailed")',
  isOfAddOn: true,
};
const INGRESS_CLASS = {
  kind: 'IngressClass',
  group: 'networking.k8s.io',
  effect: 'controllers that look it up ignore this Ingress',
  isOfAddOn: true,
};

export function needsOf(resource: Resource): Need[] {
  return resource.root.at('metadata', 'namespace')?.isUnknown
    ? classesOf(resource)
    : [...linkedBy(resource), ...unlinkedNeedsOf(resource)];
}

/** Those that `referencesOf` does not know. */
export function unlinkedNeedsOf(resource: Resource): Need[] {
  return [...classesOf(resource), ...certManagerNeedsOf(resource), ...clusterApiNeedsOf(resource)];
}

function need(node: Node | undefined, details: Omit<Need, 'node' | 'name'>): Need[] {
  return node?.string && !isToBeReplaced(node.string) ? [{ ...details, node, name: node.string }] : [];
}

function linkedBy(resource: Resource): Need[] {
  return referencesOf(resource).flatMap((link) => {
    const effect = EFFECTS[link.use];
    if (!effect || link.optional || link.namespaceNode?.isUnknown || isBuiltInObject(link)) return [];
    return { ...link, link, effect, isHarmless: HARMLESS.includes(link.use) };
  });
}

function classesOf(resource: Resource): Need[] {
  const { root, group, kind } = resource;
  if (kind === 'Ingress' && group === INGRESS_CLASS.group)
    return need(root.at('spec', 'ingressClassName'), INGRESS_CLASS);
  const pod = podTemplateOf(resource)?.get('spec');
  const claims =
    kind === 'PersistentVolumeClaim'
      ? root.select('spec')
      : kind === 'StatefulSet'
        ? root.select('spec.volumeClaimTemplates[].spec')
        : [];
  return [
    ...need(pod?.get('priorityClassName'), PRIORITY_CLASS),
    ...need(pod?.get('runtimeClassName'), RUNTIME_CLASS),
    ...claims
      .filter((claim) => !claim.get('volumeName'))
      .flatMap((claim) => need(claim.get('storageClassName'), STORAGE_CLASS)),
  ];
}

function certManagerNeedsOf(resource: Resource): Need[] {
  const { root, group, kind, namespace } = resource;
  const effect = 'no certificate is issued';
  const issuer = (name: Node | undefined, issuerKind: string, issuerGroup: Node | undefined) => {
    const isOwn =
      (issuerGroup?.text || CERT_MANAGER) === CERT_MANAGER && ['Issuer', 'ClusterIssuer'].includes(issuerKind);
    return isOwn
      ? need(name, {
          kind: issuerKind,
          group: CERT_MANAGER,
          namespace: issuerKind === 'Issuer' ? namespace : undefined,
          effect,
        })
      : [];
  };
  if (kind === 'Ingress' || kind === 'Gateway') {
    const annotation = (name: string) => resource.annotation(`${CERT_MANAGER}/${name}`);
    return [
      ...issuer(annotation('issuer'), annotation('issuer-kind')?.text ?? 'Issuer', annotation('issuer-group')),
      ...issuer(annotation('cluster-issuer'), 'ClusterIssuer', undefined),
    ];
  }
  if (group !== CERT_MANAGER) return [];
  if (kind === 'Issuer')
    return need(root.at('spec', 'ca', 'secretName'), { kind: 'Secret', group: '', namespace, effect });
  const reference = root.at('spec', 'issuerRef');
  return issuer(reference?.get('name'), reference?.get('kind')?.text || 'Issuer', reference?.get('group'));
}

function clusterApiNeedsOf(resource: Resource): Need[] {
  const { group, namespace } = resource;
  if (!group?.endsWith('cluster.x-k8s.io')) return [];
  return objectReferencesOf(resource)
    .filter(({ holdsUnknown }) => !holdsUnknown)
    .flatMap((reference) => {
      const kind = reference.get('kind')?.string;
      const targetGroup = reference.get('apiGroup')?.string ?? reference.get('apiVersion')?.string?.split('/')[0];
      return kind
        ? need(reference.get('name'), {
            kind,
            group: targetGroup,
            namespace,
            effect: 'no machine is made',
            isOfAddOn: true,
          })
        : [];
    });
}
