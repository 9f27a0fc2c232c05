import assert from 'node:assert/strict';
import { helmRuns } from '../../../server/src/deploy/helm/chart/rendered';
import { duplicateObject } from '../../../server/src/rules/reference/duplicate-object';
import { chartMaking, configMap, secret, together, workload } from '../../support/objects';
import { findingsOf, testRule } from '../../support/rule-tester';
import { ROOT, workspaceOf } from '../../support/workspace';

const other = (name) => configMap(name, 'mode: careful');

testRule(duplicateObject, {
  'in one file': { files: { 'a.yaml': together(configMap('app'), secret('x'), other('«app»')) }, severity: 'warning' },
  'in one folder': {
    files: { 'billing.yaml': configMap('shop/app'), 'search.yaml': other('shop/«app»') },
    severity: 'warning',
  },
  'an equal copy is only a hint': {
    files: { 'a.yaml': configMap('app'), 'b.yaml': configMap('«app»') },
    severity: 'hint',
  },
  'not in different namespaces or kinds': {
    files: { 'a.yaml': together(configMap('one/app'), other('two/app'), secret('one/app')) },
  },
  'not in unknown namespaces': { files: { 'a.yaml': together(configMap('${A}/app'), other('${B}/app')) } },
  'not in sibling folders': { files: { 'dev/a.yaml': configMap('app'), 'prod/a.yaml': other('app') } },
  'not in files named for environments': { files: { 'app-dev.yaml': configMap('app'), 'app-prod.yaml': other('app') } },
  'in a copy that was not renamed': {
    files: { 'api-configmap.yaml': configMap('api'), 'worker-configmap.yaml': other('«api»') },
  },
  'in a leftover': { files: { 'app-old.yaml': configMap('app'), 'app.yaml': other('«app»') } },
  'not in files that are named alike': { files: { 'db.yaml': configMap('app'), 'db-tls.yaml': other('app') } },
  'not in bundles that share several objects': {
    files: { 'a.yaml': together(configMap('app'), configMap('db')), 'b.yaml': together(other('app'), other('db')) },
  },
  'in files that are named alike but make different pods': {
    files: {
      'shop-api.yaml': workload('api', { labels: 'app: api' }),
      'shop-worker.yaml': workload('«api»', { labels: 'app: worker' }),
    },
  },
  'not in a choice between ways to run the same pods': {
    files: { 'shop-mysql.yaml': workload('api'), 'shop-sqlite.yaml': workload('api', { more: 'replicas: 1' }) },
  },
  'not when a template chooses between documents': {
    files: { 'a.yaml': together('{% if fast %}\n', configMap('app'), '{% else %}\n', other('app'), '{% endif %}\n') },
  },
  'not in files that differ in a number or a version': {
    files: {
      'a/service-1.yaml': configMap('app'),
      'a/service-v12.yaml': other('app'),
      'b/1-cm.yaml': configMap('b'),
      'b/20-cm.yaml': other('b'),
    },
  },
  'not in a file for an environment, whatever the other is called': {
    files: { 'billing.yaml': configMap('app'), 'search-prod.yaml': other('app') },
  },
  'in a leftover with a further word': { files: { 'app-old-tls.yaml': configMap('app'), 'app.yaml': other('«app»') } },
  'not in three files, which are alternatives': {
    files: { 'a.yaml': configMap('app'), 'b.yaml': other('app'), 'c.yaml': other('app') },
  },
  'in two files, beside a repetition within one': {
    files: { 'a.yaml': together(configMap('app'), configMap('db'), other('«db»')), 'b.yaml': other('«app»') },
  },
  'not in files named alike that make different pods, if one only adds a word': {
    files: {
      'api.yaml': workload('api', { labels: 'app: api' }),
      'api-slim.yaml': workload('api', { labels: 'app: slim' }),
    },
  },
  'not in a folder whose name marks a showcase': {
    files: { 'shop/load-test/a.yaml': configMap('app'), 'shop/load-test/b.yaml': other('app') },
  },
  'in a folder whose name only contains such a word': {
    files: { 'latest/docker/a.yaml': configMap('app'), 'latest/docker/b.yaml': other('«app»') },
  },
  ...Object.fromEntries(
    ['example', 'sample', 'demo', 'fixture', 'doc', 'tutorial', 'patch', 'patches', 'demos', 'tests'].map((folder) => [
      `not in a folder "${folder}"`,
      { files: { [`${folder}/a.yaml`]: configMap('app'), [`${folder}/b.yaml`]: other('app') } },
    ]),
  ),
  ...Object.fromEntries(
    (
      [
        ['cm.yaml', 'cm.yml', false],
        ['cm-1.yaml', 'cm-20.yaml', false],
        ['cm-v1.yaml', 'svc.yaml', false],
        ['1cm.yaml', '20cm.yaml', false],
        ['db-gold.yaml', 'db.yaml', false],
        ['db-newsletter.yaml', 'db.yaml', false],
        ['old-db-tls.yaml', 'old-db.yaml', false],
        ['acm-tls.yaml', 'acm.yaml', false],
        ['cmdb-tls.yaml', 'cmdb.yaml', false],
        ['billing.prod.yaml', 'search.yaml', false],
        ['api-deploy.yaml', 'worker-deploy.yaml', true],
        ['api-config.yaml', 'worker-config.yaml', true],
        ['billing-s3.yaml', 'search.yaml', true],
        ['billing-2fa.yaml', 'search.yaml', true],
        ['billing.yaml', 'search-20.yaml', false],
      ] as const
    ).map(([first, second, isFound]) => [
      `${isFound ? 'in' : 'not in'} ${first} and ${second}`,
      { files: { [first]: configMap('app'), [second]: other(isFound ? '«app»' : 'app') } },
    ]),
  ),
  'not in objects without a name': {
    files: { 'a.yaml': together(...[configMap, other].map((each) => each('app').replace('name', 'generateName'))) },
  },
  'not in an overlay, in different namespaces': {
    files: {
      'kustomization.yaml': 'resources: [a.yaml]\n',
      'a.yaml': together(configMap('one/app'), other('two/app')),
    },
  },
  'not among examples': { files: { 'examples/a.yaml': configMap('app'), 'examples/b.yaml': other('app') } },
});

describe('a rendered chart', () => {
  function findingsIn(...objects) {
    const output = objects.map((text) => `---\n# Source: shop/templates/a.yaml\n${text}`).join('');
    const prepare = (db) => db.set(helmRuns, new Map([[`${ROOT}/chart`, { output, hasChosenValues: true }]]));
    return findingsOf(chartMaking('ConfigMap'), { prepare }).map(({ rule, file }) => `${rule} ${file}`);
  }

  it('is reported for an object that it makes twice', () => {
    assert.deepEqual(findingsIn(configMap('app'), other('app')), [
      `${duplicateObject.id} ${ROOT}/chart/templates/a.yaml`,
    ]);
  });

  it('may repeat an object as a hook', () => {
    assert.deepEqual(
      findingsIn(configMap('app'), configMap('app', 'mode: fast', 'annotations: {helm.sh/hook: pre-install}')),
      [],
    );
  });
});

it('a duplicate in a folder follows the edits of the other file', () => {
  const workspace = workspaceOf(
    { 'a.yaml': configMap('x'), 'b.yaml': together(other('app'), other('db')) },
    { rules: [duplicateObject] },
  );
  const foundWith = (text) => {
    workspace.setText(`${ROOT}/a.yaml`, text);
    return workspace
      .allFindings()
      .map(({ file, start, end, severity }) => `${severity} ${workspace.textOf(file).slice(start, end)}`);
  };
  assert.deepEqual([configMap('x'), configMap('app'), other('app'), configMap('db'), configMap('x')].map(foundWith), [
    [],
    ['warning app'],
    ['hint app'],
    ['warning db'],
    [],
  ]);
});
