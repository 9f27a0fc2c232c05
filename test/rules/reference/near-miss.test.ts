import { nearMiss } from '../../../server/src/rules/reference/near-miss';
import {
  chartMaking,
  configMap,
  ingress,
  object,
  pod,
  reading,
  secret,
  service,
  serviceAccount,
  together,
  webhook,
  workload,
} from '../../support/objects';
import { testRule } from '../../support/rule-tester';

const RBAC = 'rbac.authorization.k8s.io/v1';
const envFrom = (name, source = 'configMapRef', own = 'web') =>
  pod(own, { container: `envFrom: [{${source}: {name: ${name}}}]` });
const mounting = (volume) => pod('web', { spec: `volumes: [{name: a, ${volume}}]` });
const binding = (role, subject = '') =>
  object(
    RBAC,
    'RoleBinding',
    'shop/b',
    `roleRef: {apiGroup: rbac.authorization.k8s.io, ${role}}${subject && `\nsubjects: [{kind: ServiceAccount, ${subject}}]`}`,
  );
const roleFor = (name, verb) =>
  object(
    RBAC,
    'Role',
    'two/job',
    `rules: [{apiGroups: [""], resources: [secrets], resourceNames: [${name}], verbs: [${verb}]}]`,
  );
const autoscaler = (target) =>
  object(
    'autoscaling/v2',
    'HorizontalPodAutoscaler',
    'web',
    `spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, ${target}}}`,
  );
const route = (backend) =>
  object(
    'gateway.networking.k8s.io/v1',
    'HTTPRoute',
    'shop/r',
    `spec: {rules: [{backendRefs: [{port: 80, ${backend}}]}]}`,
  );
const apiService = (name) =>
  object(
    'apiregistration.k8s.io/v1',
    'APIService',
    'v1.a.example.com',
    `spec: {group: a.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: shop, name: ${name}}}`,
  );
const claim = (name) =>
  object(
    'v1',
    'PersistentVolumeClaim',
    name,
    'spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}',
  );
const hooks = service('shop/hooks', { ports: '{port: 443}' });

const mended = (target, wrong, right, message?) => ({
  files: { 'a.yaml': target, 'b.yaml': wrong },
  fixed: { 'b.yaml': right },
  safe: false,
  severity: 'warning',
  message,
});
const quiet = (...documents) => ({ files: { 'a.yaml': together(...documents) } });

testRule(nearMiss, {
  'a ConfigMap with one word fewer that nothing uses': {
    files: { 'a.yaml': together(configMap('ring-members'), envFrom('«ring-members-computed»')) },
  },
  'not the token of a secret store, which is applied by hand': {
    files: {
      'a.yaml': together(
        secret('vault-login-server', 'token: a'),
        object(
          'external-secrets.io/v1',
          'SecretStore',
          'vault',
          'spec: {provider: {vault: {auth: {tokenSecretRef: {name: vault-login-client, key: token}}}}}',
        ),
      ),
    },
  },
  'not one whose words stand in another order': {
    files: { 'a.yaml': together(configMap('members-ring'), envFrom('ring-computed-members')) },
  },
  'not when a controller beside it is told to make the missing one': {
    files: {
      'a.yaml': together(
        configMap('ring-members'),
        envFrom('ring-members-computed'),
        pod('controller', { container: 'args: [--write=ring-members-computed]' }),
      ),
    },
  },
  'a typo in a ConfigMap': mended(
    configMap('settings'),
    envFrom('«setings»'),
    envFrom('settings'),
    /"setings" is not in view. Did you mean "settings"/,
  ),
  'a typo in a claim': mended(
    claim('pages'),
    mounting('persistentVolumeClaim: {claimName: «page»}'),
    mounting('persistentVolumeClaim: {claimName: pages}'),
  ),
  'a typo in an Ingress backend': mended(service('web'), ingress('i', '«wbe»'), ingress('i', 'web')),
  'a typo in a route': mended(service('shop/store'), route('name: «stor»'), route('name: store')),
  'a typo in an APIService': mended(hooks, apiService('«hook»'), apiService('hooks')),
  'a typo in a role': mended(
    object(RBAC, 'Role', 'shop/reader'),
    binding('kind: Role, name: «readr»'),
    binding('kind: Role, name: reader'),
  ),
  'a typo in a scale target': mended(
    workload('store'),
    autoscaler('kind: Deployment, name: «stroe»'),
    autoscaler('kind: Deployment, name: store'),
  ),
  'a typo in a Secret that a controller makes': mended(
    object('bitnami.com/v1alpha1', 'SealedSecret', 'login'),
    envFrom('«logn»', 'secretRef'),
    envFrom('login', 'secretRef'),
  ),
  'a missing release prefix': mended(
    serviceAccount('shop-runner'),
    pod('web', { spec: 'serviceAccountName: «runner»' }),
    pod('web', { spec: 'serviceAccountName: shop-runner' }),
  ),
  'a word for the kind too many': mended(service('web'), ingress('i', '«web-service»'), ingress('i', 'web')),
  'another word for the kind': mended(configMap('app-config'), envFrom('«app-configmap»'), envFrom('app-config')),
  'not a word for the kind beside a name that is in use': quiet(
    configMap('app'),
    envFrom('app', 'configMapRef', 'one'),
    envFrom('app-config'),
  ),
  'not any other ending': quiet(service('web'), ingress('i', 'web-canary')),
  "another release's prefix and namespace": mended(
    hooks,
    webhook('name: «old-hooks», namespace: old'),
    webhook('name: hooks, namespace: shop'),
  ),
  'a Secret that is a ConfigMap': mended(
    configMap('app'),
    pod('web', { container: reading('«app»', 'mode', 'secretKeyRef') }),
    pod('web', { container: reading('app', 'mode') }),
    /but a ConfigMap has that name/,
  ),
  'a volume of the wrong kind': mended(
    secret('app'),
    mounting('configMap: {name: «app»}'),
    mounting('secret: {secretName: app}'),
  ),
  'a Role that is a ClusterRole': mended(
    object(RBAC, 'ClusterRole', 'reader'),
    binding('kind: «Role», name: reader'),
    binding('kind: ClusterRole, name: reader'),
  ),
  'a Deployment that is a StatefulSet': mended(
    workload('db', { kind: 'StatefulSet' }),
    autoscaler('kind: «Deployment», name: db'),
    autoscaler('kind: StatefulSet, name: db'),
  ),
  "a webhook's namespace": mended(
    hooks,
    webhook('name: hooks, namespace: «default»'),
    webhook('name: hooks, namespace: shop'),
    /in namespace "default", but is in "shop"/,
  ),
  "a subject's namespace": mended(
    serviceAccount('shop/runner'),
    binding('kind: ClusterRole, name: view', 'name: runner, namespace: «default»'),
    binding('kind: ClusterRole, name: view', 'name: runner, namespace: shop'),
  ),
  'moves an Ingress to its Service': mended(service('shop/web'), ingress('edge/i', '«web»'), ingress('shop/i', 'web')),
  'moves a ConfigMap to its pod': {
    files: { 'a.yaml': configMap('default/app'), 'b.yaml': envFrom('«app»', 'configMapRef', 'shop/web') },
    fixed: { 'a.yaml': configMap('shop/app') },
  },
  'does not move a ConfigMap away from another pod': {
    files: {
      'a.yaml': together(configMap('one/app'), envFrom('app', 'configMapRef', 'one/web')),
      'b.yaml': envFrom('«app»', 'configMapRef', 'two/web'),
    },
    fixed: false,
  },
  'a typo for an unused object in a sibling folder': {
    files: { 'config/a.yaml': configMap('settings'), 'pods/b.yaml': envFrom('«setings»') },
  },
  'the namespace of an unused object in a sibling folder': {
    files: { 'config/a.yaml': configMap('default/app'), 'pods/b.yaml': envFrom('«app»', 'configMapRef', 'shop/web') },
  },
  'the kind of a workload in a sibling folder': {
    files: {
      'apps/a.yaml': workload('db', { kind: 'StatefulSet' }),
      'scaling/b.yaml': autoscaler('kind: «Deployment», name: db'),
    },
  },
  "not another team's namesake": {
    files: {
      'one/a.yaml': together(configMap('one/app'), envFrom('app', 'configMapRef', 'one/a')),
      'two/b.yaml': envFrom('app', 'configMapRef', 'two/b'),
    },
  },
  "not another namespace's pull Secret": {
    files: {
      'one/a.yaml': secret('one/registry'),
      'two/b.yaml': pod('two/b', { spec: 'imagePullSecrets: [{name: registry}]' }),
    },
  },
  'not a route that splits between two namespaces': quiet(
    service('next/web'),
    route('name: web}, {port: 80, name: web, namespace: next'),
  ),
  'not a subject among those of several other namespaces': quiet(
    serviceAccount('shop/runner'),
    binding(
      'kind: ClusterRole, name: view',
      'name: runner, namespace: build}, {kind: ServiceAccount, name: bot, namespace: ci',
    ),
  ),
  "not a sibling folder's own object": {
    files: {
      'one/a.yaml': together(configMap('settings'), envFrom('settings', 'configMapRef', 'one')),
      'two/b.yaml': envFrom('setting'),
    },
  },
  'not in another environment': {
    files: { 'dev/a.yaml': together(configMap('settings'), pod('web')), 'prod/a.yaml': envFrom('setings') },
  },
  'not far off': { files: { 'x/y/a.yaml': configMap('settings'), 'u/v/b.yaml': envFrom('setings') } },
  'not when the name is found further out': {
    files: { 'a/a.yaml': together(configMap('settings'), envFrom('setting')), 'b/c/b.yaml': configMap('setting') },
  },
  'not mere absence': quiet(configMap('settings'), envFrom('credentials')),
  'not an omitted namespace': quiet(configMap('app'), envFrom('app', 'configMapRef', 'shop/web')),
  'not numbered siblings': quiet(configMap('shard-1'), envFrom('shard-2')),
  'not siblings that differ in a short word': quiet(service('db-rw'), ingress('i', 'db-ro')),
  'not a Secret named like the ConfigMap that is read too': quiet(
    configMap('app'),
    pod('web', { container: 'envFrom: [{configMapRef: {name: app}}, {secretRef: {name: app}}]' }),
  ),
  'not a look-alike that lacks the key': quiet(
    configMap('app'),
    pod('web', { container: reading('app', 'token', 'secretKeyRef') }),
  ),
  'not a prefixed name beside one that is in use': quiet(
    service('api'),
    ingress('i', 'api'),
    ingress('j', 'admin-api'),
  ),
  'not an optional reference': quiet(configMap('settings'), envFrom('setings, optional: true')),
  'not a built-in role': quiet(object(RBAC, 'ClusterRole', 'shop-view'), binding('kind: ClusterRole, name: view')),
  'not a Secret that is copied to other namespaces': quiet(
    secret('one/login', 'a: b', 'annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true"}'),
    envFrom('login', 'secretRef', 'two/web'),
  ),
  'not beside a look-alike, if a namesake is copied from another namespace': {
    files: {
      'a.yaml': together(secret('two/logins'), envFrom('login', 'secretRef', 'two/web')),
      'b.yaml': secret(
        'one/login',
        'a: b',
        'annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: "true"}',
      ),
    },
  },
  'not what a Kyverno policy clones into each namespace': quiet(
    secret('one/login'),
    object('kyverno.io/v1', 'ClusterPolicy', 'one/sync', 'spec: {rules: [{generate: {kind: Secret, name: login}}]}'),
    envFrom('login', 'secretRef', 'two/web'),
  ),
  'not what a Role lets a program write': quiet(
    secret('one/login'),
    roleFor('login', 'patch'),
    envFrom('login', 'secretRef', 'two/web'),
  ),
  'a Secret in another namespace, though a Role may read the missing one': {
    files: {
      'a.yaml': together(secret('one/login'), roleFor('login', 'get'), envFrom('«login»', 'secretRef', 'two/web')),
    },
  },
  'not what an operator beside it may make': quiet(
    secret('app'),
    object('postgresql.cnpg.io/v1', 'Cluster', 'orders'),
    envFrom('orders-app', 'secretRef'),
  ),
  'not beside a name with a fitting placeholder': quiet(
    configMap('settings'),
    configMap('${APP}-settings'),
    envFrom('web-settings'),
  ),
  'despite a name whose placeholder cannot fit': quiet(
    configMap('settings'),
    configMap('${APP}-other'),
    envFrom('«setings»'),
  ),
  "not a StatefulSet's own claim": quiet(
    claim('db-0'),
    workload('db', { kind: 'StatefulSet', more: 'volumeClaimTemplates: [{metadata: {name: data}}]' }),
    mounting('persistentVolumeClaim: {claimName: data-db-0}'),
  ),
  'not what a chart beside it may make': {
    files: { ...chartMaking('Service'), 'extra/a.yaml': together(service('web'), ingress('i', 'shop-web')) },
  },
  'a typo despite a chart beside it': {
    files: { ...chartMaking('Service'), 'extra/a.yaml': together(service('web'), ingress('i', '«wbe»')) },
  },
});
