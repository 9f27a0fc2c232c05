import { solverSelector } from '../../../server/src/rules/cert-manager/solver-selector';
import { imagePolicyMarker } from '../../../server/src/rules/reference/image-policy-marker';
import { istioSubset } from '../../../server/src/rules/reference/istio-subset';
import { missingEntry } from '../../../server/src/rules/reference/missing-entry';
import { missingKey } from '../../../server/src/rules/reference/missing-key';
import { nearMiss } from '../../../server/src/rules/reference/near-miss';
import { sharedOutput } from '../../../server/src/rules/reference/shared-output';
import { traefikMiddleware } from '../../../server/src/rules/reference/traefik-middleware';
import { configMap, ingress, object, pod, reading, secret, service, together, workload } from '../../support/objects';
import { testRule } from '../../support/rule-tester';

const ESO = 'external-secrets.io/v1';
const files = (...documents) => ({ files: { 'a.yaml': together(...documents) } });
const LISTED = 'data: [{secretKey: password, remoteRef: {key: a}}]';
const external = (name, rest = LISTED, store = 'name: vault') =>
  object(ESO, 'ExternalSecret', name, `spec: {secretStoreRef: {${store}}, ${rest}}`);
const sealed = (name) =>
  object('bitnami.com/v1alpha1', 'SealedSecret', name, 'spec: {encryptedData: {password: AgB=}}');
const reader = (name, key, more = '') => pod('web', { container: reading(name, key, 'secretKeyRef', more) });
const templated = (more = '') => external('db', `${LISTED}, target: {template: {data: {url: x}${more}}}`);

testRule(missingKey, {
  'a key that an ExternalSecret does not list': {
    ...files(external('db'), reader('db', '«pasword»')),
    message: /^The Secret of ExternalSecret "db" has no key "pasword".*Did you mean "password"/,
  },
  'a fetched key that a template replaces': files(templated(), reader('db', '«password»')),
  'a key that a SealedSecret lacks': files(sealed('db'), reader('db', '«token»')),
  'a key that a Secret encrypted by SOPS lacks': files(
    `${secret('db')}sops: {version: 3.9.4}\n`,
    reader('db', '«token»'),
  ),
  'a key that an operator reads': {
    ...files(
      secret('a'),
      object(
        'keda.sh/v1alpha1',
        'TriggerAuthentication',
        't',
        'spec: {secretTargetRef: [{parameter: p, name: a, key: «url»}]}',
      ),
    ),
    message: /so the trigger has no credentials/,
  },
  'not a template that is merged': files(templated(', mergePolicy: Merge'), reader('db', 'password')),
  'not keys that are fetched in bulk': files(
    external('db', `${LISTED}, dataFrom: [{extract: {key: a}}]`),
    reader('db', 'token'),
  ),
  'not a Secret that is only added to': files(
    external('db', `${LISTED}, target: {creationPolicy: Merge}`),
    reader('db', 'token'),
  ),
});

const store = (name, kind = 'ClusterSecretStore') => object(ESO, kind, name, 'spec: {provider: {fake: {data: []}}}');
const fromStore = (name, reference) => external(name, LISTED, reference);
const farStore = {
  'infra/secrets/store/a.yaml': store('vault-main'),
  'apps/one/a/a.yaml': fromStore('one', 'kind: ClusterSecretStore, name: vault-main'),
};
const backup = (name) =>
  object('volsync.backube/v1alpha1', 'ReplicationSource', 'b', `spec: {restic: {repository: ${name}}}`);
const release = (values = '') =>
  object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'shop', `spec: {interval: 1h, values: {${values}}}`);
const scaling = (name) =>
  object(
    'autoscaling/v2',
    'HorizontalPodAutoscaler',
    'h',
    `spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: ${name}}}`,
  );
const database = object('postgresql.cnpg.io/v1', 'Cluster', 'orders', 'spec: {instances: 1}');

testRule(nearMiss, {
  'a store of the other kind, far off': {
    files: { ...farStore, 'apps/two/b/a.yaml': fromStore('two', 'name: «vault-main»') },
    fixed: { 'apps/two/b/a.yaml': fromStore('two', 'name: vault-main, kind: ClusterSecretStore') },
  },
  'a store that all others call by a longer name': {
    files: { ...farStore, 'apps/two/b/a.yaml': fromStore('two', 'kind: ClusterSecretStore, name: «vault»') },
  },
  'not a store that others call so too': {
    files: {
      ...farStore,
      'apps/two/b/a.yaml': fromStore('two', 'kind: ClusterSecretStore, name: vault'),
      'apps/three/b/a.yaml': fromStore('three', 'kind: ClusterSecretStore, name: vault'),
    },
  },
  'a Secret that is made, unused, under a name with one more word': files(
    release(),
    external('shop-restic-login'),
    backup('«shop-login»'),
  ),
  'not when a release uses that Secret': files(
    release('existingSecret: shop-restic-login'),
    external('shop-restic-login'),
    backup('shop-login'),
  ),
  'a renamed workload': {
    files: { 'a.yaml': workload('till-api'), 'b.yaml': scaling('«till»') },
    fixed: { 'b.yaml': scaling('till-api') },
  },
  'not one of two that are as likely': files(workload('till-api'), workload('till-worker'), scaling('till')),
  'a name of its own, while an unused ConfigMap has the key': files(
    configMap('nginx'),
    pod('web', { container: reading('«proxy»', 'mode') }),
  ),
  'an optional key that another Secret has to spare': files(
    secret('urls'),
    reader('«names»', 'mode', ', optional: true'),
  ),
  'not a key that any Secret may have': files(secret('admin', 'password: a'), reader('database', 'password')),
  'not among many loose files': {
    files: {
      'a.yaml': together(...['login', 'one', 'two', 'three'].map((name) => secret(name))),
      'b.yaml': reader('mail-login', 'mode'),
    },
  },
  'not a key that another pod reads there': files(
    secret('redis'),
    reader('redis', 'mode').replace('web', 'other'),
    reader('postgres', 'mode'),
  ),
  "a copied Ingress that keeps another namespace's Service": {
    files: {
      'films/a.yaml': service('films/player'),
      'music/a.yaml': together(service('music/radio'), ingress('music/i', '«player»')),
      'films/b.yaml': ingress('films/i', 'player'),
    },
    fixed: { 'music/a.yaml': together(service('music/radio'), ingress('music/i', 'radio')) },
  },
  'a typo in a Service that a database makes': files(database, ingress('i', '«ordrs-rw»')),
  "not a database's other Secrets": files(database, reader('orders-admin', 'password')),
  'a typo, although a remote base may add objects': {
    files: {
      'kustomization.yaml': 'resources: [a.yaml, "https://localhost/base"]',
      'a.yaml': together(secret('login'), reader('«logn»', 'mode')),
    },
  },
  'not an unused look-alike that a remote base may use': {
    files: {
      'kustomization.yaml': 'resources: [a.yaml, "https://localhost/base"]',
      'a.yaml': together(secret('login'), reader('token', 'mode')),
    },
  },
});

testRule(sharedOutput, {
  'an ExternalSecret and a SealedSecret': files(external('«db»'), sealed('«db»')),
  'not one that merges': files(
    external('db'),
    external('more', `${LISTED}, target: {name: db, creationPolicy: Merge}`),
  ),
  'not one that only restores it': files(
    sealed('db'),
    external('more', `${LISTED}, target: {name: db, creationPolicy: Orphan}`),
  ),
  'not in two namespaces': files(external('a/db'), sealed('b/db')),
  'not loose alternatives': { files: { 'a.yaml': external('db'), 'b.yaml': sealed('db') } },
});

const subsets = (host, ...names) =>
  object(
    'networking.istio.io/v1',
    'DestinationRule',
    `shop/${names[0]}`,
    `spec: {host: "${host}", subsets: [${names.map((name) => `{name: ${name}}`).join()}]}`,
  );
const routing = (host, subset) =>
  object(
    'networking.istio.io/v1',
    'VirtualService',
    'shop/v',
    `spec: {http: [{route: [{destination: {host: ${host}, subset: ${subset}}}]}]}`,
  );

testRule(istioSubset, {
  'a host that is spelt in full': {
    files: { 'a.yaml': subsets('quotes.shop.svc.cluster.local', 'stable'), 'b.yaml': routing('quotes', '«stabel»') },
    fixed: { 'b.yaml': routing('quotes', 'stable') },
  },
  'not a subset of a second rule': {
    files: {
      'a/a.yaml': together(subsets('quotes', 'stable'), routing('quotes', 'canary')),
      'b/a.yaml': subsets('*.local', 'canary'),
    },
  },
  "not another namespace's host": files(
    subsets('quotes', 'stable'),
    routing('quotes.other.svc.cluster.local', 'canary'),
  ),
});

const middleware = object('traefik.io/v1alpha1', 'Middleware', 'library/squeeze', 'spec: {compress: {}}');
const using = (names) =>
  ingress('library/i', 'web').replace(
    'spec:',
    `  annotations:\n    traefik.ingress.kubernetes.io/router.middlewares: ${names}\nspec:`,
  );

testRule(traefikMiddleware, {
  'one of several without its namespace': {
    files: { 'a.yaml': middleware, 'b.yaml': using('«auth@file,squeeze@kubernetescrd»') },
    fixed: { 'b.yaml': using('"auth@file,library-squeeze@kubernetescrd"') },
  },
  'no provider': files(middleware, using('«library-squeeze»')),
  'another namespace': files(middleware, using('«default-squeeze@kubernetescrd»')),
  'not the full name, nor one out of view': files(
    middleware,
    using('library-squeeze@kubernetescrd, edge-auth@kubernetescrd'),
  ),
});

const workflow = (rest) => object('argoproj.io/v1alpha1', 'Workflow', 'w', `spec: {${rest}}`);

testRule(missingEntry, {
  "a step's template": {
    files: { 'a.yaml': workflow('templates: [{name: main, steps: [[{name: a, template: «biuld»}]]}, {name: build}]') },
    fixed: { 'a.yaml': workflow('templates: [{name: main, steps: [[{name: a, template: build}]]}, {name: build}]') },
  },
  'not a template of the WorkflowTemplate': files(workflow('entrypoint: main, workflowTemplateRef: {name: a}')),
  'not beside a name that is filled in': files(workflow('entrypoint: main, templates: [{name: "${NAME}"}]')),
});

const issuer = (...selectors) =>
  object(
    'cert-manager.io/v1',
    'Issuer',
    'acme',
    `spec: {acme: {server: "https://acme.example", privateKeySecretRef: {name: a}, solvers: [${selectors.map((selector) => `{http01: {ingress: {}}${selector && `, selector: {${selector}}`}}`).join()}]}}`,
  );
const certificate = (names, labels = '') =>
  object(
    'cert-manager.io/v1',
    'Certificate',
    'c',
    `spec: {secretName: s, issuerRef: {name: acme}, dnsNames: [${names}]}`,
    labels,
  );

testRule(solverSelector, {
  'a label that the Certificate lacks': {
    ...files(issuer('matchLabels: {solver: dns}'), certificate('«a.example»')),
    message: /lacks the labels/,
  },
  'a name that only ends like the zone': files(
    issuer('dnsZones: [shop.example]'),
    certificate('shop.example, a.shop.example, «myshop.example»'),
  ),
  'not with the label': files(issuer('matchLabels: {solver: dns}'), certificate('a.example', 'labels: {solver: dns}')),
  'not beside a solver for all': files(issuer('dnsNames: [b.example]', ''), certificate('a.example')),
});

const policy = object('image.toolkit.fluxcd.io/v1', 'ImagePolicy', 'flux-system/storefront');
const marked = (marker, before = '') =>
  object('v1', 'ConfigMap', 'a', `data:\n  a: b\n  ${before}tag: v1 # {"$imagepolicy": "${marker}"}`);
const remarked = (wrong, right) => ({
  files: { 'p/a.yaml': policy, 'm/a.yaml': marked(wrong) },
  fixed: { 'm/a.yaml': marked(right) },
});

testRule(imagePolicyMarker, {
  'no namespace': remarked('«storefront»', 'flux-system:storefront'),
  'no namespace before a part': remarked('«storefront:tag»', 'flux-system:storefront:tag'),
  'another namespace': remarked('«shop:storefront:tag»', 'flux-system:storefront:tag'),
  'an unknown part': remarked('«flux-system:storefront:tags»', 'flux-system:storefront:tag'),
  'not a policy out of view': files(policy, marked('flux-system:checkout')),
  'not on a line that is commented out': files(policy, marked('storefront', '# ')),
});
