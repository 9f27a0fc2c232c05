import { missingKey } from '../../../server/src/rules/reference/missing-key';
import { configMap, object, pod, reading, secret, together } from '../../support/objects';
import { testRule } from '../../support/rule-tester';

const reader = (key, source?, more?) => pod('web', { container: reading('app', key, source, more) });
const settings = configMap('app', 'log.level: info, app.yaml: x');
const quietBeside = (target) => ({ files: { 'a.yaml': target, 'pod.yaml': reader('absent') } });
const quietBesideSecret = (target) => ({ files: { 'a.yaml': target, 'pod.yaml': reader('absent', 'secretKeyRef') } });

testRule(missingKey, {
  'offers the key that was meant': {
    files: { 'a.yaml': settings, 'pod.yaml': reader('«log_level»') },
    message: /ConfigMap "app" has no key "log_level".*couldn't find key/,
    fixed: { 'pod.yaml': reader('log.level') },
    safe: false,
  },
  'offers the key with another extension': {
    files: { 'a.yaml': settings, 'pod.yaml': reader('«app.conf»') },
    fixed: { 'pod.yaml': reader('app.yaml') },
  },
  'lists the keys when none is alike': {
    files: { 'a.yaml': settings, 'pod.yaml': reader('«port»') },
    message: /It has "log.level" and "app.yaml"/,
    fixed: false,
  },
  "names a Secret's keys but not its values": {
    files: {
      'a.yaml': secret('app', 'user: hunter22, password: hunter23'),
      'pod.yaml': reader('«token»', 'secretKeyRef'),
    },
    message: /^(?!.*hunter).*"user" and "password"/,
  },
  'checks the items of volumes and projections': {
    files: {
      'a.yaml': together(settings, secret('app')),
      'pod.yaml': pod('web', {
        spec: 'volumes: [{name: a, secret: {secretName: app, items: [{key: «x», path: x}]}}, {name: b, projected: {sources: [{configMap: {name: app, items: [{key: «z», path: z}]}}]}}]',
      }),
    },
    message: [/non-existent secret key/, /non-existent config key/],
  },
  'checks init containers': {
    files: {
      'a.yaml': settings,
      'pod.yaml': pod('web', { spec: `initContainers: [{name: i, image: "a:1", ${reading('app', '«port»')}}]` }),
    },
  },
  'counts binaryData': {
    files: {
      'a.yaml': object('v1', 'ConfigMap', 'app', 'data: {a: b}\nbinaryData: {logo: aGk=}'),
      'pod.yaml': reader('logo'),
    },
  },
  'leaves an optional key alone': {
    files: { 'a.yaml': settings, 'pod.yaml': reader('port', 'configMapKeyRef', ', optional: true') },
  },
  'leaves an unknown key alone': { files: { 'a.yaml': settings, 'pod.yaml': reader('"${KEY}"') } },
  'is quiet when the object is made elsewhere': { files: { 'pod.yaml': reader('port') } },
  'is quiet when one of several ties has the key': {
    files: { 'a/x.yaml': settings, 'b/x.yaml': configMap('app', 'port: "1"'), 'pod.yaml': reader('port') },
  },
  'is quiet about a key behind a placeholder': quietBeside(configMap('app', '"${NAME}": x')),
  'is quiet about data behind a placeholder': quietBeside(object('v1', 'ConfigMap', 'app', 'data: ${DATA}')),
  'is quiet about an empty object, which is there to be filled': quietBeside(object('v1', 'ConfigMap', 'app')),
  'is quiet when a controller is asked to add keys': quietBeside(
    configMap('app', 'a: b', 'labels: {config.openshift.io/inject-trusted-cabundle: "true"}'),
  ),
  'is quiet when an ExternalSecret merges into the Secret': quietBesideSecret(
    together(secret('app'), object('external-secrets.io/v1', 'ExternalSecret', 'x', 'spec: {target: {name: app}}')),
  ),
});
