// One-line objects for tests that are about what lies between them. A name may be `namespace/name`.

export function object(apiVersion, kind, name, rest = '', metadata = '') {
  const [own, namespace] = name.split('/').reverse();
  return `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${own}\n${namespace ? `  namespace: ${namespace}\n` : ''}${metadata ? `  ${metadata}\n` : ''}${rest ? `${rest}\n` : ''}`;
}

export const together = (...documents) => documents.join('---\n');

export const configMap = (name, data = 'mode: fast', metadata = '') =>
  object('v1', 'ConfigMap', name, `data: {${data}}`, metadata);
export const secret = (name, data = 'mode: fast', metadata = '') =>
  object('v1', 'Secret', name, `stringData: {${data}}`, metadata);
export const serviceAccount = (name) => object('v1', 'ServiceAccount', name);

/** `container` and `spec` are further fields in flow style. */
export function podSpec({ container = '', spec = '' }) {
  return `{containers: [{name: main, image: "app:1"${container && `, ${container}`}}]${spec && `, ${spec}`}}`;
}

export function pod(name, parts = {}) {
  return object('v1', 'Pod', name, `spec: ${podSpec(parts)}`);
}

export function workload(
  name,
  { kind = 'Deployment', apiVersion = 'apps/v1', labels = 'app: web', annotations = '', more = '', ...parts } = {},
) {
  const metadata = `{labels: {${labels}}${annotations && `, annotations: {${annotations}}`}}`;
  return object(
    apiVersion,
    kind,
    name,
    `spec:\n  selector: {matchLabels: {${labels}}}\n  template:\n    metadata: ${metadata}\n    spec: ${podSpec(parts)}${more && `\n  ${more}`}`,
  );
}

export function service(name, { selector = '', ports = '{port: 80}', more = '' } = {}) {
  return object(
    'v1',
    'Service',
    name,
    `spec:\n${selector && `  selector: {${selector}}\n`}  ports: [${ports}]${more && `\n  ${more}`}`,
  );
}

export function ingress(name, backend, port = 'number: 80') {
  return object(
    'networking.k8s.io/v1',
    'Ingress',
    name,
    `spec:\n  defaultBackend:\n    service: {name: ${backend}, port: {${port}}}`,
  );
}

export function webhook(reference) {
  const hook = `{name: check.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {${reference}}}}`;
  return object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'check', `webhooks: [${hook}]`);
}

/** A container's fields that read one key. */
export const reading = (name, key, source = 'configMapKeyRef', more = '') =>
  `env: [{name: A, valueFrom: {${source}: {name: ${name}, key: ${key}${more}}}}]`;

/** The files of a chart that makes one object, whose name only Helm knows. */
export const chartMaking = (kind, folder = 'chart') => ({
  [`${folder}/Chart.yaml`]: 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  [`${folder}/templates/a.yaml`]: object('v1', kind, '{{ include "fullname" . }}'),
});

export const WIDGET_CRD = object(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'widgets.example.com',
  `spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {description: "How [big](command:run) it is.", type: string, enum: [small, "on"]}}}}}}`,
);
