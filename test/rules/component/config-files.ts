// Files for kube-apiserver, with their errors marked. test/real/components.test.ts has the real one judge them too.
const key = (bytes) => Buffer.alloc(bytes, 'k').toString('base64');
const encryption = (providers, resources = 'secrets', version = 'apiserver.config.k8s.io/v1') => `
  apiVersion: ${version}
  kind: EncryptionConfiguration
  resources:
    - resources: [${resources}]
      providers: [${providers}]`;
const provider = (name, secret) => `{${name}: {keys: [{name: first, secret: ${secret}}]}}`;
const audit = (rules, version = 'audit.k8s.io/v1') => `apiVersion: ${version}\nkind: Policy\n${rules}`;
const rule = (fields) => audit(`rules:\n  - {${fields}}`);

export const ENCRYPTION_FILES = {
  'sound providers': encryption(
    [provider('aescbc', key(16)), provider('aesgcm', key(24)), provider('secretbox', key(32)), '{identity: {}}'].join(),
    'secrets, "*.apps"',
  ),
  'the first name of the kind': encryption(provider('aescbc', key(32)), 'secrets', 'v1').replace('uration', ''),
  'a short key': encryption(provider('aescbc', `«${key(9)}»`)),
  'a secretbox key of 16 bytes': encryption(provider('secretbox', `«${key(16)}»`)),
  'a key that is no base64': encryption(provider('aesgcm', '«not-base64»')),
  'a wrong API version': encryption('{identity: {}}', 'secrets', '«v1»'),
  'two providers in one item': encryption(provider('aescbc', key(32)).replace(/}$/, ', «identity»: {}}')),
  'identity without braces': encryption('{«identity»: }'),
  'a capital letter': encryption('{identity: {}}', '«Secrets»'),
  'overlapping resources': encryption('{identity: {}}', '«secrets», "*."'),
  'a cache size in KMS v2': encryption('{kms: {apiVersion: v2, name: a, endpoint: "unix:///none", «cachesize»: 9}}'),
};

export const AUDIT_FILES = {
  'sound rules': audit(`omitStages: [RequestReceived]
rules:
  - {level: None, nonResourceURLs: [/healthz*, "*"]}
  - {level: Request, namespaces: [a], resources: [{group: "", resources: [pods], resourceNames: [a]}, {group: apps}]}`),
  'a removed version': audit('rules: [{level: None}]', '«audit.k8s.io/v1beta1»'),
  'no rules': audit('«rules»: []'),
  'a level in lower case': rule('level: «metadata»'),
  'no level': rule('«verbs»: [get]'),
  'an unknown stage': rule('level: None, omitStages: [«Received»]'),
  'a wildcard within a URL': rule('level: None, nonResourceURLs: [«/a*/b»]'),
  'URLs beside namespaces': rule('level: None, «nonResourceURLs»: [/a], namespaces: [a]'),
  'a group with a version': rule('level: None, resources: [{group: «apps/v1»}]'),
  'names without resources': rule('level: None, resources: [{«resourceNames»: [a]}]'),
};
