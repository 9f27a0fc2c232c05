import { documents, familyTester } from '../../support/family-tester';

const test = familyTester('conversion', 'crds/widget.yaml');
const crd = (service) => `
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: widgets.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Widget, plural: widgets}
    versions:
      - {name: v1alpha1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
    conversion:
      strategy: Webhook
      webhook:
        conversionReviewVersions: [v1]
        clientConfig:
          service: {${service}}`;
const service = (name, namespace = 'ops', port = 443) =>
  `apiVersion: v1\nkind: Service\nmetadata: {name: ${name}, namespace: ${namespace}}\nspec: {ports: [{port: ${port}}]}`;
const beside = (...services) => ({ files: { 'crds/release.yaml': documents(...services) } });

test('service', {
  'warns where there is something to convert': {
    text: crd('name: «webhook», namespace: ops'),
    ...beside(service('shop-webhook')),
    severity: 'warning',
  },
  'only notes it with a single version': {
    text: crd('name: «webhook», namespace: ops').replace(/.*v1alpha1.*\n/, ''),
    ...beside(service('shop-webhook')),
    severity: 'info',
  },
  "finds the release's Service in a sibling folder": {
    text: crd('name: «widget-webhook», namespace: ops'),
    files: { 'release/all.yaml': service('prod-widget-webhook') },
    fixed: crd('name: prod-widget-webhook, namespace: ops'),
  },
  'mends the namespace': {
    text: crd('name: hook, namespace: «system»'),
    ...beside(service('hook')),
    fixed: crd('name: hook, namespace: ops'),
  },
  'does not choose between two': {
    text: crd('name: «hook», namespace: ops'),
    ...beside(service('a-hook'), service('b-hook')),
    fixed: false,
  },
  'is quiet when the Service exists': {
    text: crd('name: hook, namespace: ops'),
    ...beside(service('hook'), service('prod-hook')),
  },
  'is quiet when it may be made elsewhere': { text: crd('name: hook, namespace: ops'), ...beside(service('metrics')) },
  "takes no other operator's Service": {
    text: crd('name: webhook-service, namespace: ops'),
    files: { 'other/all.yaml': service('webhook-service', 'other') },
  },
  'adds the port': {
    text: crd('name: «hook», namespace: ops'),
    ...beside(service('hook', 'ops', 9443)),
    fixed: crd('name: hook, namespace: ops, port: 9443'),
  },
  'reads the layout of v1beta1': {
    text: `
      apiVersion: apiextensions.k8s.io/v1beta1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        conversion: {strategy: Webhook, webhookClientConfig: {service: {name: «hook», namespace: ops}}}`,
    ...beside(service('prod-hook')),
  },
});
