import assert from 'node:assert/strict';
import { LooseScope, resourcesInFolder } from '../../server/src/deploy/scopes/loose-scope';
import { writtenResources } from '../../server/src/kubernetes/resource';
import { ClosedScope } from '../../server/src/kubernetes/scope/closed-scope';
import {
  definitionKey,
  nameKey,
  namePatternsOf,
  referrerKey,
  serviceLabelKey,
} from '../../server/src/kubernetes/scope/keys';
import {
  isMissing,
  isOnlyPossible,
  MAX_NEIGHBOURS,
  NO_MATCH,
  Scope,
  standInsOf,
} from '../../server/src/kubernetes/scope/scope';
import { configMap, object, secret, together, WIDGET_CRD, workload } from '../support/objects';
import { ROOT, workspaceOf } from '../support/workspace';

const closed = (...documents) =>
  new ClosedScope('all', workspaceOf({ 'a.yaml': together(...documents) }).db.get(writtenResources, `${ROOT}/a.yaml`));
const loose = (files, from = 'a/b/x.yaml') => new LooseScope(workspaceOf(files).db, `${ROOT}/${from}`);
const namesOf = (resources) => resources.map(({ name }) => name);
const answer = ({ is, resources }) => (is === 'found' ? namesOf(resources).join(' ') : is);
const many = (count) => Array.from({ length: count }, (_, index) => configMap(`c${index}`));
const broken = (text) => `${text}x: [\n`;
const certificate = (secretName) =>
  object('cert-manager.io/v1', 'Certificate', 'c', `spec: {secretName: "${secretName}"}`);
const WEB = [['app', 'web']] as const;

describe('a scope', () => {
  it('finds an object by kind, name, namespace and group', () => {
    const scope = closed(configMap('shop/a'), configMap('shop/b'), secret('shop/c'));
    const references = [{}, { name: 'c' }, { namespace: 'edge' }, { group: '' }, { group: 'example.com' }];
    assert.deepEqual(
      references.map((other) => answer(scope.find({ kind: 'ConfigMap', name: 'a', ...other }))),
      ['a', 'unseen', 'unseen', 'a', 'unseen'],
    );
    assert.equal(scope.provesAbsence({ kind: 'ConfigMap', name: 'c' }), false);
  });

  it('names what stands in for an object', () => {
    const scope = closed(certificate('tls'), secret('plain'));
    const standIns = (name) => namesOf(standInsOf(scope.find({ kind: 'Secret', name })));
    assert.deepEqual([standIns('tls'), standIns('plain')], [['c'], []]);
  });

  it('lets an unknown name answer only for the names that fit it', () => {
    for (const maker of [certificate('shop-${ENV}-tls'), secret('shop-${ENV}-tls')]) {
      const answers = ['shop-a-tls', 'edge-a-tls', 'shop-a-key'].map((name) =>
        answer(closed(maker).find({ kind: 'Secret', name })),
      );
      assert.deepEqual(answers, ['unknown', 'unseen', 'unseen']);
    }
  });

  it('reads the ending of an unknown name after its last placeholder, however that is spelt', () => {
    for (const pattern of ['$ENV-tls', '${A}-key${B}-tls']) {
      const answers = ['a-tls', 'a-key'].map((name) =>
        answer(closed(secret(`"${pattern}"`)).find({ kind: 'Secret', name })),
      );
      assert.deepEqual(answers, ['unknown', 'unseen'], pattern);
    }
  });

  it('wants all of the text that follows a placeholder', () =>
    assert.equal(answer(closed(secret('${ENV}-tls')).find({ kind: 'Secret', name: 'mtls' })), 'unseen'));

  it('gives an unknown name that an object makes to no other kind', () => {
    const template = 'spec: {tls: [{secretName: "shop-${ENV}"}]}';
    const asking = object(
      'networking.k8s.io/v1',
      'Ingress',
      'i',
      template,
      'annotations: {cert-manager.io/issuer: ca}',
    );
    assert.deepEqual(namePatternsOf(closed(asking).resources[0], 'ConfigMap'), []);
  });

  it('lets the unknown name of an object answer for its kind only', () => {
    const named = certificate('shop-${ENV}').replace('name: c', 'name: edge-${ENV}');
    const answers = ['shop-a', 'edge-a'].map((name) => answer(closed(named).find({ kind: 'Secret', name })));
    assert.deepEqual(answers, ['unknown', 'unseen']);
  });

  it('lets any of the unknown names that an object makes answer, and no known one', () => {
    const tls = ['a-${ENV}', 'b-${ENV}', 'c'].map((name) => `{secretName: "${name}"}`).join(', ');
    const asking = object(
      'networking.k8s.io/v1',
      'Ingress',
      'i',
      `spec: {tls: [${tls}]}`,
      'annotations: {cert-manager.io/issuer: ca}',
    );
    const answers = ['a-1', 'b-1', 'c-1'].map((name) => answer(closed(asking).find({ kind: 'Secret', name })));
    assert.deepEqual(answers, ['unknown', 'unknown', 'unseen']);
  });

  it('has an object once under a name that it makes twice', () => {
    const asking = object(
      'networking.k8s.io/v1',
      'Ingress',
      'i',
      'spec: {tls: [{secretName: a}, {secretName: a}]}',
      'annotations: {cert-manager.io/issuer: ca}',
    );
    assert.deepEqual(namesOf(standInsOf(closed(asking).find({ kind: 'Secret', name: 'a' }))), ['i']);
  });

  it('knows that no pod answers an empty selector, whatever labels are unknown', () =>
    assert.equal(answer(closed(workload('web', { labels: 'app: "${APP}"' })).podsWith([], undefined)), 'unseen'));

  it('lets a broken document with a name answer for that name only', () =>
    assert.equal(answer(closed(broken(secret('a'))).find({ kind: 'Secret', name: 'b' })), 'unseen'));

  it('finds an object in its group', () => {
    const scope = closed(workload('web'));
    const answers = ['apps', 'example.com'].map((group) =>
      answer(scope.find({ kind: 'Deployment', name: 'web', group })),
    );
    assert.deepEqual(answers, ['web', 'unseen']);
  });

  it('finds an object of the whole cluster although Kustomize gave it a namespace', () => {
    const scope = closed(object('storage.k8s.io/v1', 'StorageClass', 'shop/fast'));
    assert.equal(answer(scope.find({ kind: 'StorageClass', name: 'fast', namespace: 'edge' })), 'fast');
  });

  it('files a Service under its labels, and a CRD under its group', () => {
    const labelled = (kind) => object('v1', kind, kind, 'spec: {group: example.com}', 'labels: {app: web}');
    const scope = closed(labelled('Service'), labelled('ConfigMap'), WIDGET_CRD);
    assert.deepEqual(
      [serviceLabelKey('app', 'web'), serviceLabelKey('app', 'db'), definitionKey('example.com')].map((key) =>
        answer(scope.nearest(key, () => true)),
      ),
      ['Service', 'unseen', 'widgets.example.com'],
    );
  });

  it('files no CRD under the group of another, and bears one without a group', () => {
    const scope = closed(WIDGET_CRD, object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'empty'));
    assert.equal(answer(scope.nearest(definitionKey('other.example'), () => true)), 'unseen');
  });

  it('files an object once under what it refers to in the whole cluster', () => {
    const parents = 'spec: {parentRefs: [{name: edge, port: 80}, {name: edge, port: 443}]}';
    const scope = closed(object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'web', parents));
    assert.deepEqual(
      ['edge', 'other'].map((name) => answer(scope.nearest(referrerKey('Gateway', name), () => true))),
      ['web', 'unseen'],
    );
  });

  it('has no deployers and no companions unless it names them', () => {
    const scope = new (class extends Scope {
      name = undefined;
      nearest = () => NO_MATCH;
    })();
    assert.deepEqual([scope.deployers(), scope.companions()], [[], []]);
  });

  it('counts as missing both what no file has and what a cluster lacks', () =>
    assert.deepEqual(
      ['unseen', 'absent', 'unknown', 'found'].map((is) => isMissing({ is })),
      [true, true, false, false],
    ));

  it('lets an object answer for what it makes, whatever its own group', () =>
    assert.equal(answer(closed(certificate('tls')).find({ kind: 'Secret', name: 'tls', group: '' })), 'unknown'));

  it('finds the pods of a kind that adds the label itself', () => {
    const scope = closed(workload('db', { kind: 'StatefulSet' }), workload('web'));
    const podName = ['statefulset.kubernetes.io/pod-name', 'db-0'] as const;
    assert.deepEqual([scope.podsWith([podName], undefined), scope.podsWith([podName, ...WEB], undefined)].map(answer), [
      'db',
      'db',
    ]);
  });

  it('takes a missing name for unknown only in a broken document', () => {
    const nameless = 'apiVersion: v1\nkind: Secret\nmetadata: {}\n';
    const answers = [nameless, broken(nameless)].map((text) =>
      answer(closed(text).find({ kind: 'Secret', name: 'a' })),
    );
    assert.deepEqual(answers, ['unseen', 'unknown']);
  });

  it('lists the readable objects of a kind', () => {
    const scope = closed(configMap('a'), configMap('b'), broken(configMap('c')), secret('d'));
    assert.deepEqual(
      [answer(scope.ofKind('ConfigMap')), answer(scope.ofKind('ConfigMap', ({ name }) => name === 'b'))],
      ['a b', 'b'],
    );
    assert.deepEqual(
      [namesOf(scope.neighbours('ConfigMap')), scope.neighbours('ConfigMap', 'around')],
      [['a', 'b'], []],
    );
  });

  it('has no neighbours where there are too many', () => {
    for (const scopeOf of [
      (documents) => closed(...documents),
      (documents) => loose({ 'a/b/y.yaml': together(...documents) }),
    ]) {
      const counts = [MAX_NEIGHBOURS, MAX_NEIGHBOURS + 1].map(
        (count) => scopeOf(many(count)).neighbours('ConfigMap').length,
      );
      assert.deepEqual(counts, [MAX_NEIGHBOURS, 0]);
    }
  });

  it('finds the pods that carry all labels, in their namespace', () => {
    const scope = closed(
      workload('shop/one', { labels: 'app: web, tier: front' }),
      workload('shop/two'),
      workload('edge/three'),
    );
    assert.deepEqual(
      [
        scope.podsWith(WEB, 'shop'),
        scope.podsWith([...WEB, ['tier', 'front']], undefined),
        scope.podsWith([], 'shop'),
      ].map(answer),
      ['one two', 'one', 'unseen'],
    );
  });

  it('knows no pods where a workload with unknown labels is as near as a match', () => {
    const unknown = (name) => workload(name, { labels: 'app: "${APP}"' });
    const answers = [
      { 'a/b/y.yaml': together(workload('web'), unknown('other')) },
      { 'a/b/y.yaml': workload('web'), 'a/b/c/y.yaml': unknown('other') },
      { 'a/b/y.yaml': together(workload('web'), unknown('edge/other')) },
      { 'a/b/y.yaml': broken(workload('web')) },
    ].map((files) => answer(loose(files).podsWith(WEB, 'shop')));
    assert.deepEqual(answers, ['unknown', 'web', 'web', 'unknown']);
  });
});

describe('the surroundings of a loose file', () => {
  const files = {
    'a/b/y.yaml': together(configMap('beside'), broken(configMap('broken')), secret('other-kind')),
    'a/b/c/y.yaml': configMap('below'),
    'a/d/y.yaml': together(configMap('sibling'), broken(configMap('broken-too'))),
    'a/e/y.yaml': together(configMap('beside'), configMap('other-environment')),
    'f/y.yaml': configMap('far'),
  };

  it('are its folder, or the rest of its parent without other environments', () => {
    const scope = loose(files);
    assert.deepEqual(namesOf(scope.neighbours('ConfigMap')), ['beside']);
    assert.deepEqual(namesOf(scope.neighbours('ConfigMap', 'around')), ['below', 'sibling']);
    assert.deepEqual(namesOf(scope.companions()), ['beside', 'broken', 'other-kind']);
  });

  it('end at the root, and count only what lies around', () => {
    const files = { 'a/d/y.yaml': configMap('sibling'), '0/y.yaml': together(...many(31)) };
    assert.deepEqual(namesOf(loose(files).neighbours('ConfigMap', 'around')), ['sibling']);
    const { db } = workspaceOf(files, { roots: [`${ROOT}/a/b`, `${ROOT}/a/d`] });
    assert.deepEqual(new LooseScope(db, `${ROOT}/a/b/x.yaml`).neighbours('ConfigMap', 'around'), []);
  });

  it('answer from afar although many namesakes lie nearer and further', () => {
    const inNamespaces = (prefix, length) =>
      together(...Array.from({ length }, (_, index) => configMap(`${prefix}${index}/app`)));
    const files = {
      '0/y.yaml': inNamespaces('first', 210),
      'a/b/y.yaml': inNamespaces('own', 210),
      'a/z.yaml': configMap('shop/app'),
    };
    assert.equal(answer(loose(files).find({ kind: 'ConfigMap', name: 'app', namespace: 'shop' })), 'app');
  });

  it('are searched by kind however many objects there are', () => {
    const scope = loose({ 'f/y.yaml': together(...many(401)) });
    assert.equal(answer(scope.ofKind('ConfigMap', ({ name }) => name === 'c7')), 'c7');
    assert.deepEqual([scope.ofKind('ConfigMap').is, scope.ofKind('ConfigMap').isDistant], ['unknown', true]);
  });

  it('hold nothing around where that would be more than 30', () => {
    const counts = [30, 31].map(
      (count) => loose({ 'a/d/y.yaml': together(...many(count)) }).neighbours('ConfigMap', 'around').length,
    );
    assert.deepEqual(counts, [30, 0]);
  });

  it('give no answer from afar where more than 100 objects fit, or more than 400 would be looked at', () => {
    const answerAmong = (length, namespace) => {
      const namesakes = Array.from({ length }, (_, index) => configMap(`n${index}/app`));
      const files = { 'a/b/x.yaml': configMap('own/app'), 'f/y.yaml': together(...namesakes) };
      return loose(files).nearest(nameKey('ConfigMap', 'app'), (each) => each.namespace.startsWith(namespace)).is;
    };
    assert.deepEqual(
      [answerAmong(100, 'n'), answerAmong(101, 'n'), answerAmong(400, 'n7'), answerAmong(401, 'n7')],
      ['found', 'unknown', 'found', 'unknown'],
    );
  });

  it('give the nearest pods, whether a label is written or their kind adds it', () => {
    const podName = ['statefulset.kubernetes.io/pod-name', 'db-0'] as const;
    const [written, adding] = [
      workload('written', { labels: podName.join(': ') }),
      workload('db', { kind: 'StatefulSet' }),
    ];
    const answers = [
      { 'a/b/y.yaml': written, 'a/d/y.yaml': adding },
      { 'a/b/y.yaml': adding, 'a/d/y.yaml': written },
    ].map((files) => answer(loose(files).podsWith([podName], undefined)));
    assert.deepEqual(answers, ['written', 'db']);
  });

  it('leave an object unknown where too many unknown names lie far off', () => {
    const unknown = Array.from({ length: 101 }, () => configMap('${NAME}'));
    assert.equal(
      answer(loose({ 'f/y.yaml': together(...unknown) }).find({ kind: 'ConfigMap', name: 'app' })),
      'unknown',
    );
  });

  it('make an object only possible where nothing but an unknown name in another folder answers', () => {
    const answers = [
      { 'a/d/y.yaml': configMap('${NAME}') },
      { 'a/b/y.yaml': configMap('${NAME}') },
      { 'a/d/y.yaml': broken(configMap('app')) },
      { 'a/b/y.yaml': broken(configMap('app')) },
      { 'a/b/y.yaml': configMap('app') },
    ].map((others) => isOnlyPossible(loose(others).find({ kind: 'ConfigMap', name: 'app' })));
    assert.deepEqual(answers, [true, false, false, false, false]);
  });

  it('hold no object that an overlay builds', () => {
    const { db } = workspaceOf({ 'a/y.yaml': configMap('built'), 'a/kustomization.yaml': 'resources: [y.yaml]\n' });
    assert.deepEqual(resourcesInFolder(db, `${ROOT}/a`), []);
  });
});
