// Every way in which one object names another. Rules, editor services and the cluster check all read this.
import type { Node } from '../../text/tree';
import { containersOf, podTemplateOf } from '../workloads/pods';
import type { Resource } from '../resource';
import type { Reference } from '../scope/scope';

/** What the referrer wants of its target, which decides how a broken reference shows. */
export type Use =
  | 'env'
  | 'volume'
  | 'pull'
  | 'account'
  | 'claim'
  | 'backend'
  | 'tls'
  | 'webhook'
  | 'api'
  | 'role'
  | 'subject'
  | 'scale'
  | 'dns';

/** A reference where it is written. It can be handed to `Scope.find` as it is. */
export interface Link extends Reference {
  readonly use: Use;
  /** The name. */
  readonly node: Node;
  /** The kind and the namespace, where the referrer spells them out. */
  readonly kindNode?: Node | undefined;
  readonly namespaceNode?: Node | undefined;
  /** The keys that it reads from a ConfigMap or Secret. */
  readonly keys?: readonly Node[] | undefined;
  /** A Service port's number or name. */
  readonly port?: Node | undefined;
  /** The port that is called when none is written. */
  readonly defaultPort?: number;
  /** The referrer works without its target. */
  readonly optional?: boolean;
}

type Draft = Omit<Link, 'node' | 'name' | 'namespace'>;
type Add = (name: Node | undefined, draft: Draft) => void;

const RBAC = 'rbac.authorization.k8s.io';
const ROUTE_KINDS = ['HTTPRoute', 'GRPCRoute', 'TCPRoute', 'TLSRoute', 'UDPRoute'];

const READERS = new Map<string, (root: Node, add: Add, resource: Resource) => void>([
  ['networking.k8s.io Ingress', readIngress],
  ['extensions Ingress', readIngress],
  ...ROUTE_KINDS.map((kind) => [`gateway.networking.k8s.io ${kind}`, readGatewayRoute] as const),
  ['route.openshift.io Route', readOpenShiftRoute],
  [`${RBAC} RoleBinding`, readBinding],
  [`${RBAC} ClusterRoleBinding`, readBinding],
  ['autoscaling HorizontalPodAutoscaler', (root, add) => readScaleTarget(root.at('spec', 'scaleTargetRef'), add)],
  ['autoscaling.k8s.io VerticalPodAutoscaler', (root, add) => readScaleTarget(root.at('spec', 'targetRef'), add)],
  ['keda.sh ScaledObject', (root, add) => readScaleTarget(root.at('spec', 'scaleTargetRef'), add, 'Deployment')],
  ['admissionregistration.k8s.io ValidatingWebhookConfiguration', readWebhooks],
  ['admissionregistration.k8s.io MutatingWebhookConfiguration', readWebhooks],
  ['apiregistration.k8s.io APIService', (root, add) => readCalledService(root.at('spec', 'service'), 'api', add)],
  [
    'apps StatefulSet',
    (root, add) => add(root.at('spec', 'serviceName'), { use: 'dns', kind: 'Service', group: '', optional: true }),
  ],
]);

const NO_LINKS: readonly Link[] = [];

/** The references whose kind and name are known. A Service's selector is none: see `selectorOf`. */
export function referencesOf(resource: Resource): readonly Link[] {
  const read = READERS.get(`${resource.group} ${resource.kind}`);
  const template = podTemplateOf(resource);
  if (!read && !template) return NO_LINKS;
  const links: Link[] = [];
  const add: Add = (node, draft) => {
    const name = node?.string;
    if (!node || !name) return;
    const { use, kind, group, kindNode, namespaceNode, keys, port, defaultPort, optional } = draft;
    const written = namespaceNode && namespaceNode.string !== '' ? namespaceNode.string : resource.namespace;
    const namespace = kind === 'ClusterRole' ? undefined : written;
    // Links of one shape are much quicker to make and to read than spread drafts.
    links.push({ use, kind, group, name, namespace, node, kindNode, namespaceNode, keys, port, defaultPort, optional });
  };
  read?.(resource.root, add, resource);
  if (template) readPod(template, add, resource);
  return links;
}

const EVERYWHERE = new Set([
  'ServiceAccount default',
  'ConfigMap kube-root-ca.crt',
  'ConfigMap openshift-service-ca.crt',
]);
const BUILT_IN_ROLE = /^(system:|(cluster-admin|admin|edit|view|extension-apiserver-authentication-reader)$)/;

/** Whether Kubernetes itself makes the object. */
export function isBuiltInObject({ kind, name }: Reference): boolean {
  return kind.endsWith('Role') ? BUILT_IN_ROLE.test(name) : EVERYWHERE.has(`${kind} ${name}`);
}

function readPod(template: Node, add: Add, { root }: Resource): void {
  const spec = template.get('spec');
  if (!spec) return;
  add(spec.get('serviceAccountName') ?? spec.get('serviceAccount'), {
    use: 'account',
    kind: 'ServiceAccount',
    group: '',
  });
  for (const name of spec.select('imagePullSecrets[].name')) add(name, { use: 'pull', kind: 'Secret', group: '' });
  for (const container of containersOf(template)) {
    for (const source of container.select('env[].valueFrom')) {
      readData(source.get('configMapKeyRef'), 'ConfigMap', 'env', add);
      readData(source.get('secretKeyRef'), 'Secret', 'env', add);
    }
    for (const source of container.select('envFrom[]')) {
      readData(source.get('configMapRef'), 'ConfigMap', 'env', add);
      readData(source.get('secretRef'), 'Secret', 'env', add);
    }
  }
  for (const volume of spec.select('volumes[]')) {
    // A StatefulSet's claim template takes the place of the volume with its name.
    if (root.select('spec.volumeClaimTemplates[].metadata.name').some(({ text }) => text === volume.get('name')?.text))
      continue;
    add(volume.at('persistentVolumeClaim', 'claimName'), { use: 'claim', kind: 'PersistentVolumeClaim', group: '' });
    for (const source of [volume, ...volume.select('projected.sources[]')]) {
      readData(source.get('configMap'), 'ConfigMap', 'volume', add);
      readData(source.get('secret'), 'Secret', 'volume', add);
    }
  }
}

function readData(source: Node | undefined, kind: string, use: Use, add: Add): void {
  if (!source) return;
  const optional = source.get('optional');
  const keys = source.select(use === 'env' ? 'key' : 'items[].key');
  add(source.get('secretName') ?? source.get('name'), {
    use,
    kind,
    group: '',
    keys,
    optional: optional !== undefined && optional.boolean !== false,
  });
}

function readIngress(root: Node, add: Add): void {
  for (const backend of ['spec.defaultBackend', 'spec.backend', 'spec.rules[].http.paths[].backend'].flatMap((path) =>
    root.select(path),
  )) {
    const port =
      backend.at('service', 'port', 'number') ?? backend.at('service', 'port', 'name') ?? backend.get('servicePort');
    // The AWS Load Balancer Controller reads such a backend as the name of an action.
    if (port?.text === 'use-annotation') continue;
    add(backend.at('service', 'name') ?? backend.get('serviceName'), {
      use: 'backend',
      kind: 'Service',
      group: '',
      port,
    });
  }
  for (const name of root.select('spec.tls[].secretName')) add(name, { use: 'tls', kind: 'Secret', group: '' });
}

function readGatewayRoute(root: Node, add: Add): void {
  for (const backend of [
    ...root.select('spec.rules[].backendRefs[]'),
    ...root.select('spec.rules[].filters[].requestMirror.backendRef'),
  ]) {
    if ((backend.get('kind')?.text ?? 'Service') !== 'Service' || backend.get('group')?.text) continue;
    add(backend.get('name'), {
      use: 'backend',
      kind: 'Service',
      group: '',
      namespaceNode: backend.get('namespace'),
      port: backend.get('port'),
    });
  }
}

function readOpenShiftRoute(root: Node, add: Add): void {
  for (const name of [...root.select('spec.to.name'), ...root.select('spec.alternateBackends[].name')])
    add(name, { use: 'backend', kind: 'Service', group: '' });
}

function readBinding(root: Node, add: Add): void {
  const kindNode = root.at('roleRef', 'kind');
  const kind = kindNode?.string;
  if (kind === 'Role' || kind === 'ClusterRole')
    add(root.at('roleRef', 'name'), { use: 'role', kind, group: RBAC, kindNode });
  for (const subject of root.select('subjects[]')) {
    if (subject.get('kind')?.string !== 'ServiceAccount') continue;
    add(subject.get('name'), {
      use: 'subject',
      kind: 'ServiceAccount',
      group: '',
      namespaceNode: subject.get('namespace'),
    });
  }
}

function readScaleTarget(target: Node | undefined, add: Add, defaultKind?: string): void {
  const kindNode = target?.get('kind');
  const kind = kindNode ? kindNode.string : defaultKind;
  if (kind) add(target?.get('name'), { use: 'scale', kind, kindNode });
}

function readWebhooks(root: Node, add: Add): void {
  for (const service of root.select('webhooks[].clientConfig.service')) readCalledService(service, 'webhook', add);
}

function readCalledService(service: Node | undefined, use: Use, add: Add): void {
  add(service?.get('name'), {
    use,
    kind: 'Service',
    group: '',
    namespaceNode: service?.get('namespace'),
    port: service?.get('port'),
    defaultPort: 443,
  });
}
