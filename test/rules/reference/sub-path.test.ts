import { subPath } from '../../../server/src/rules/reference/sub-path';
import { configMap, object, pod, secret } from '../../support/objects';
import { testRule } from '../../support/rule-tester';

const settings = configMap('app', 'app.conf: x, log.conf: x');
const mounting = (path, source = 'configMap: {name: app}') =>
  pod('web', {
    container: `volumeMounts: [{name: files, mountPath: /etc/app, subPath: ${path}}]`,
    spec: `volumes: [{name: files, ${source}}]`,
  });
const beside = (target, mounter) => ({ files: { 'a.yaml': target, 'pod.yaml': mounter } });
const LISTED = 'configMap: {name: app, items: [{key: app.conf, path: conf/main}]}';

testRule(subPath, {
  'offers the key that was meant': {
    ...beside(settings, mounting('«app.cnf»')),
    fixed: { 'pod.yaml': mounting('app.conf') },
    safe: false,
  },
  'lists the keys when none is alike': {
    ...beside(settings, mounting('«other»')),
    message: /has "app.conf" and "log.conf"/,
    fixed: false,
  },
  "checks a Secret's volume": beside(secret('app'), mounting('«token»', 'secret: {secretName: app}')),
  'finds a key in place of its path, wherever the ConfigMap is made': {
    files: { 'pod.yaml': mounting('«app.conf»', LISTED) },
    fixed: { 'pod.yaml': mounting('conf/main', LISTED) },
  },
  'takes a folder of the listed paths': beside(settings, mounting('conf/', LISTED)),
  'takes a key, also behind "./"': beside(settings, mounting('./app.conf')),
  'is quiet about other volumes': beside(settings, mounting('other', 'emptyDir: {}')),
  'is quiet about an optional volume': beside(settings, mounting('other', 'configMap: {name: app, optional: true}')),
  'is quiet about a placeholder': beside(settings, mounting('"${FILE}"')),
  'is quiet when the object is made elsewhere': { files: { 'pod.yaml': mounting('other') } },
  'is quiet when the object may gain keys': beside(object('v1', 'ConfigMap', 'app'), mounting('other')),
});
