import assert from 'node:assert/strict';
import { complete } from '../../server/src/assist/manifest/complete';
import { definition } from '../../server/src/assist/manifest/navigation';
import { rename } from '../../server/src/assist/manifest/rename';
import { SUBJECTS } from '../../server/src/kubernetes/references/table';
import { entriesOf, kindsIn } from '../../server/src/kubernetes/references/rows';
import { applyEdits } from '../../server/src/text/edit/file-edits';
import { cursorIn } from '../support/cursor';
import { object, service, workload } from '../support/objects';
import { ROOT } from '../support/workspace';

const web = workload('site', { container: 'ports: [{name: http, containerPort: 8080}]' });
const front = object('v1', 'Service', 'front', 'spec: {ports: [{name: http, port: 80}]}', 'labels: {app: web}');
const monitor = (labels, port) =>
  object(
    'monitoring.coreos.com/v1',
    'ServiceMonitor',
    'm',
    `spec: {selector: {matchLabels: {${labels}}}, endpoints: [{port: ${port}}]}`,
  );
const policy = (spec) => object('networking.k8s.io/v1', 'NetworkPolicy', 'p', `spec: ${spec}`);

const offers = (files) => complete(cursorIn(files).cursor).map(({ label }) => label);
const renamingIn = (files) => rename(cursorIn(files).cursor)!;
const unmarked = (files, change = (text) => text) =>
  Object.fromEntries(Object.entries<string>(files).map(([name, text]) => [name, change(text.replace('‸', ''))]));

function renamed(files, newName) {
  const renaming = renamingIn(files);
  assert.equal(renaming.refusal, undefined);
  const edits = renaming.to(newName);
  if ('refusal' in edits) assert.fail(edits.refusal);
  return Object.fromEntries(
    Object.entries(unmarked(files)).map(([name, basedOn]) => {
      const own = edits.filter(({ file }) => file === `${ROOT}/${name}`).map((edit) => ({ ...edit, basedOn }));
      return [name, applyEdits(basedOn, own)];
    }),
  );
}

describe('every selector of the reference table', () => {
  for (const { from, at, selects } of SUBJECTS.flatMap(({ selectors = [] }) => selectors))
    for (const { group, kind } of kindsIn(from))
      for (const path of entriesOf(at))
        it(`${kind} ${path} is followed, completed and renamed`, () => {
          const nested = (labels) =>
            path
              .split('.')
              .reduceRight(
                (inner, step) => (step.endsWith('[]') ? `${step.slice(0, -2)}: [{${inner}}]` : `${step}: {${inner}}`),
                labels,
              );
          const files = (labels) => ({
            'a.yaml': object(`${group}/v1`, kind, 'a', nested(labels)),
            'b.yaml': selects === 'pods' ? web : front,
          });
          const { cursor, spelled } = cursorIn(files('app: w‸eb'));
          assert.deepEqual(definition(cursor).map(spelled), ['b.yaml: app: web']);
          assert.ok(offers(files('‸')).includes('app'));
          assert.deepEqual(offers(files('app: ‸')), ['web']);
          assert.deepEqual(
            renamed(files('app: w‸eb'), 'shop'),
            unmarked(files('app: web'), (text) => text.replaceAll('app: web', 'app: shop')),
          );
        });
});

describe('the port of a monitor', () => {
  it('is completed from the Services that it selects', () => {
    const other = front.replace('front', 'back').replace('web', 'db').replace('http', 'sql');
    assert.deepEqual(offers({ 'a.yaml': monitor('app: web', '‸'), 'b.yaml': front, 'c.yaml': other }), ['http']);
  });

  it('is renamed with the port of the Service', () => {
    const files = { 'a.yaml': monitor('app: web', 'http'), 'b.yaml': front.replace('http', 'ht‸tp') };
    assert.deepEqual(
      renamed(files, 'metrics'),
      unmarked(files, (text) => text.replace('http', 'metrics')),
    );
  });
});

describe('renaming the value of a label', () => {
  const marked = web.replace('labels: {app: web', 'labels: {app: w‸eb');
  const toShop = (text) => text.replaceAll('web', 'shop');

  it("reaches Services, the workload's own selectors, and the other pods that those pick", () => {
    const spread = 'topologySpreadConstraints: [{labelSelector: {matchLabels: {app: "web"}}}]';
    const term = '{labelSelector: {matchExpressions: [{key: app, operator: In, values: [db, web]}]}}';
    const apart = `affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [${term}]}}`;
    const files = {
      'a.yaml': marked,
      'b.yaml': workload('canary', { spec: `${spread}, ${apart}` }),
      'c.yaml': service('s', { selector: 'app: web' }),
    };
    assert.deepEqual(renamed(files, 'shop'), unmarked(files, toShop));
    assert.equal(renamingIn(files).caveat, undefined);
  });

  it('leaves other namespaces, and labels that nothing connects', () => {
    const others = { 'b.yaml': workload('two/site'), 'c.yaml': front };
    const files = { 'a.yaml': marked.replace('name: site', 'name: site\n  namespace: one') };
    assert.deepEqual(renamed({ ...files, ...others }, 'shop'), { ...unmarked(files, toShop), ...others });
    assert.equal(renamingIn({ ...files, ...others }).caveat, undefined);
  });

  it('reaches the labels of a kustomization', () => {
    const files = {
      'base/kustomization.yaml':
        'resources: [a.yaml, b.yaml]\nlabels: [{pairs: {team: web}, includeSelectors: true}]\n',
      'base/a.yaml': workload('site', { labels: 'app: site' }),
      'base/b.yaml': policy('{podSelector: {matchLabels: {app: site}}}'),
      'prod/kustomization.yaml': 'resources: [../base, c.yaml]\n',
      'prod/c.yaml': service('s', { selector: 'team: w‸eb' }),
    };
    assert.deepEqual(renamed(files, 'shop'), unmarked(files, toShop));
  });

  it('names the selectors that it cannot follow', () => {
    const peer = policy('{ingress: [{from: [{namespaceSelector: {}, podSelector: {matchLabels: {app: web}}}]}]}');
    const files = { 'a.yaml': marked, 'peer.yaml': peer };
    assert.equal(renamed(files, 'shop')['peer.yaml'], peer);
    assert.match(renamingIn(files).caveat!, /^A selector in peer\.yaml/);
  });

  it('is refused for a value that is taken, malformed or no string', () => {
    const renaming = renamingIn({ 'a.yaml': marked, 'b.yaml': workload('store', { labels: 'app: db' }) });
    assert.match(JSON.stringify(renaming.to('db')), /has that label already/);
    for (const value of ['', 'a b', '-a', 'true', '12']) assert.match(JSON.stringify(renaming.to(value)), /cannot be/);
  });

  it('is refused where an alias shares the value', () => {
    const text = marked.replace('matchLabels: {app: web', 'matchLabels: {app: &name web');
    assert.match(renamingIn({ 'a.yaml': `${text}  other: *name\n` }).refusal!, /alias/);
  });
});
