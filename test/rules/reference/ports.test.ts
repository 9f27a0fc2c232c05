import { servicePort } from '../../../server/src/rules/reference/service-port';
import { targetPort } from '../../../server/src/rules/reference/target-port';
import { ingress, object, service, together, webhook, workload } from '../../support/objects';
import { testRule } from '../../support/rule-tester';

const beside = (...documents) => ({ files: { 'a.yaml': together(...documents) } });
const pods = (more = {}, name = 'web') =>
  workload(name, { container: 'ports: [{name: http, containerPort: 8080}]', ...more });
const targeting = (port) => service('web', { selector: 'app: web', ports: `{port: 80, targetPort: ${port}}` });
const initContainer = (policy) =>
  `initContainers: [{name: proxy, image: "p:1", ${policy}ports: [{name: proxy, containerPort: 9000}]}]`;

testRule(targetPort, {
  'offers the name that was meant': {
    files: { 'app/a.yaml': pods(), 'b.yaml': targeting('«httx»') },
    fixed: { 'b.yaml': targeting('http') },
    message: /They have "http"/,
  },
  'offers the number of an unnamed port': {
    files: { 'a.yaml': pods({ container: 'ports: [{containerPort: 8080}]' }), 'b.yaml': targeting('«http»') },
    fixed: { 'b.yaml': targeting('8080') },
  },
  'needs the protocol to match': {
    ...beside(pods(), targeting('«http», protocol: UDP')),
    message: /no UDP port named "http".*Theirs is TCP/,
  },
  "counts a sidecar's ports": beside(pods({ spec: initContainer('restartPolicy: Always, ') }), targeting('proxy')),
  "does not count a plain init container's": beside(pods({ spec: initContainer('') }), targeting('«proxy»')),
  'is content when one of the workloads has the port': beside(
    pods(),
    pods({ container: 'ports: [{name: admin, containerPort: 1}]' }, 'other'),
    targeting('admin'),
  ),
  'only notes a spare port of a headless Service': {
    ...beside(
      pods(),
      service('web', {
        selector: 'app: web',
        ports: '{name: a, port: 80, targetPort: http}, {name: b, port: 81, targetPort: «peer»}',
        more: 'clusterIP: None',
      }),
    ),
    severity: 'info',
  },
  'leaves numbers alone, as ports need not be declared': beside(pods(), targeting('9000')),
  "leaves a mesh's ports alone": beside(pods(), targeting('http-envoy-prom')),
  'leaves pods that ask for a sidecar alone': beside(
    pods({ annotations: 'vault.hashicorp.com/agent-inject: "true"' }),
    targeting('agent'),
  ),
  'finds a typo in them all the same': beside(
    pods({ annotations: 'sidecar.istio.io/inject: "true"' }),
    targeting('«htpp»'),
  ),
  'leaves a workload without a pod template alone': beside(
    object('apps/v1', 'StatefulSet', 'db', 'spec: {selector: {matchLabels: {app: db}}}'),
    service('db', {
      selector: 'statefulset.kubernetes.io/pod-name: db-0',
      ports: '{port: 80}, {port: 81, targetPort: sql}',
    }),
  ),
  'leaves unknown port names alone': beside(
    pods({ container: 'ports: [{name: "${PORT}", containerPort: 1}]' }),
    targeting('admin'),
  ),
  'judges pods whose other labels are unknown': beside(
    pods({ labels: 'app: web, site: "${SITE}"' }),
    targeting('«admin»'),
  ),
});

const web = service('shop/web', { ports: '{name: http, port: 80, targetPort: 8080}, {name: admin, port: 81}' });
const route = (port) =>
  object(
    'gateway.networking.k8s.io/v1',
    'HTTPRoute',
    'edge/r',
    `spec: {rules: [{backendRefs: [{name: web, namespace: shop, port: ${port}}]}]}`,
  );
const mended = (target, wrong, right, message?) => ({
  files: { 'a.yaml': target, 'b.yaml': wrong },
  fixed: { 'b.yaml': right },
  message,
});

testRule(servicePort, {
  'the targetPort in place of the port': mended(
    web,
    ingress('i', 'web', 'number: «8080»'),
    ingress('i', 'web'),
    /That is the targetPort of its port 80/,
  ),
  'a mistyped name': mended(web, ingress('i', 'web', 'name: «htp»'), ingress('i', 'web', 'name: http')),
  'a route into another namespace': mended(web, route('«8080»'), route('80')),
  "a webhook's default port": mended(
    service('shop/hooks', { ports: '{port: 9443}' }),
    webhook('name: «hooks», namespace: shop'),
    webhook('name: hooks, namespace: shop, port: 9443'),
    /no port 443, which is called when no port is given/,
  ),
  'lists the ports when none stands out': {
    ...beside(web, ingress('i', 'web', 'number: «443»')),
    message: /It has 80 \("http"\) and 81 \("admin"\)/,
    fixed: false,
  },
  'not a port that exists': beside(web, ingress('i', 'web', 'number: 81'), ingress('j', 'web', 'name: admin')),
  'not a port behind a placeholder': beside(service('web', { ports: '{port: "${PORT}"}' }), ingress('i', 'web')),
  'not an ExternalName Service': beside(
    service('web', { more: 'type: ExternalName\n  externalName: a.example.com' }),
    ingress('i', 'web', 'number: 443'),
  ),
  "not a load balancer's action": beside(web, ingress('i', 'web', 'name: use-annotation')),
  'not a Knative Service': beside(
    object('serving.knative.dev/v1', 'Service', 'web', 'spec: {ports: [{port: 1}]}'),
    ingress('i', 'web'),
  ),
});
