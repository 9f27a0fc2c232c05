import { selector } from '../../../server/src/rules/reference/selector';
import { chartMaking, object, service, together, workload } from '../../support/objects';
import { testRule } from '../../support/rule-tester';

const selecting = (labels, name = 'front') => service(name, { selector: labels });
const shop = workload('shop', { labels: 'app: shop, tier: frontend' });
const mended = (wrong, right, name?) => ({
  files: { 'a.yaml': shop, 'b.yaml': selecting(wrong, name) },
  fixed: { 'b.yaml': selecting(right, name) },
  safe: false,
});
const beside = (...documents) => ({ files: { 'a.yaml': together(...documents) } });
const database = workload('db', { kind: 'StatefulSet', labels: 'app: db' });

testRule(selector, {
  'a typo in a value': {
    ...mended('app: shop, tier: «front-end»', 'app: shop, tier: frontend'),
    message: /"tier" set to "frontend", not "front-end"/,
  },
  'a typo in a key': mended('app: shop, «teir»: frontend', 'app: shop, tier: frontend'),
  'the right value under another key': mended('«app.kubernetes.io/name»: shop', 'app: shop'),
  'a release prefix': mended('app: «prod-shop»', 'app: shop'),
  'another value, beside the only workload of that application': mended(
    'app: shop, tier: «web»',
    'app: shop, tier: frontend',
  ),
  'a label too many': mended('app: shop, «version»: v1', 'app: shop'),
  "any difference from the Service's namesake": mended('app: «store»', 'app: shop', 'shop'),
  'any difference from a namesake but for the word of its kind': mended('app: «store»', 'app: shop', 'shop-svc'),
  "the workload's name in place of its pods' label": beside(
    workload('api', { labels: 'app: backend' }),
    database,
    selecting('app: «api»'),
  ),
  "the workload's own label in place of its pods'": beside(
    workload('api').replace('name: api', 'name: api\n  labels: {app: shop}'),
    database,
    selecting('app: «shop»'),
  ),
  'a namesake in another namespace and a sibling folder': {
    files: { 'deployments/a.yaml': workload('one/web'), 'services/b.yaml': selecting('app: web', '«two»/web') },
  },
  'another namespace': {
    files: { 'a.yaml': workload('one/web'), 'b.yaml': selecting('app: web', '«two»/web') },
    fixed: { 'b.yaml': selecting('app: web', 'one/web') },
  },
  'a typo for a workload in a sibling folder': {
    files: { 'deployments/a.yaml': shop, 'services/b.yaml': selecting('app: «shpo»') },
  },
  "a typo in a StatefulSet's selector beside a controller's label": beside(
    database,
    selecting('app: «DB», statefulset.kubernetes.io/pod-name: db-0'),
  ),
  'pods of another environment do not answer': {
    files: {
      'dev/a.yaml': together(workload('web', { labels: 'app: webapp' }), selecting('app: webapp')),
      'prod/a.yaml': together(workload('web', { labels: 'app: web-app' }), selecting('app: «webapp»')),
    },
  },
  'not a selector that matches': beside(shop, selecting('app: shop')),
  'an exported Service like any other': beside(
    shop,
    `${object('v1', 'Service', 'shop', 'spec: {selector: {app: «shpo»}, ports: [{port: 80}]}', 'managedFields: [{manager: kubectl}]')}status: {}\n`,
  ),
  'not pods that are made elsewhere': beside(shop, selecting('app: search')),
  'not pods that match further out': {
    files: {
      'a/a.yaml': together(shop, selecting('app: shops')),
      'b/b.yaml': workload('other', { labels: 'app: shops' }),
    },
  },
  "not a StatefulSet's pod name": beside(database, selecting('statefulset.kubernetes.io/pod-name: db-0', 'db')),
  "not a Job's name": beside(
    workload('train', { apiVersion: 'batch/v1', kind: 'Job' }),
    workload('front'),
    selecting('job-name: train'),
  ),
  "not the labels of a Rollout's canary": {
    files: {
      'a.yaml': together(
        workload('web', {
          kind: 'Rollout',
          apiVersion: 'argoproj.io/v1alpha1',
          more: 'strategy: {canary: {canaryMetadata: {labels: {app: next}}}}',
        }),
        service('web', { selector: 'app: next' }),
      ),
    },
  },
  'not a label that is set at run time': beside(database, selecting('app: db, role: master', 'db')),
  'not a second component, when the first has its own Service': beside(
    shop,
    selecting('app: shop, tier: frontend'),
    selecting('app: shop, tier: cache', 'cache'),
  ),
  "not an operator's pods": beside(
    shop,
    object('redis.example.com/v1', 'Redis', 'cache'),
    selecting('app: shop, tier: cache'),
  ),
  'not beside labels behind a placeholder': beside(
    shop,
    workload('x', { labels: 'app: "${APP}"' }),
    selecting('app: shops'),
  ),
  'not a selector with a placeholder': beside(shop, selecting('app: shops, tier: "${TIER}"')),
  'not beside a template': {
    files: {
      'a.yaml': together(shop, selecting('app: shops')),
      'b.yaml': 'apiVersion: apps/v1\nkind: Deployment\n{{- if .a }}\nmetadata: {}\n{{- end }}\n',
    },
  },
  'not the pods that a chart beside it may make': {
    files: { ...chartMaking('Deployment'), 'extra/a.yaml': together(shop, selecting('app: prod-shop')) },
  },
  'a typo despite a chart beside it': {
    files: { ...chartMaking('Deployment'), 'extra/a.yaml': together(shop, selecting('app: «shpo»')) },
  },
  'not an ExternalName Service': beside(
    shop,
    service('shop', { selector: 'app: shops', more: 'type: ExternalName\n  externalName: a.example.com' }),
  ),
});
