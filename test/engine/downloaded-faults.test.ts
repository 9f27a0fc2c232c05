import assert from 'node:assert/strict';
import { baseStore } from '../../server/src/deploy/kustomize/remote-bases';
import { Workspace } from '../../server/src/engine/workspace';
import { safeFix } from '../../server/src/rules/rule';
import { replaceValue } from '../../server/src/text/edit/edits';
import { configMap } from '../support/objects';
import { probe } from '../support/probe';
import { memoryReader, ROOT } from '../support/workspace';

const pathOf = (name) => `${ROOT}/${name}`;
const diskOf = (files) => new Map(Object.entries(files).map(([name, text]) => [pathOf(name), text]));
const modeOf = (resource) => resource.root.at('data', 'mode');

describe('a finding in a downloaded base', () => {
  /** `outer` is what the user lists; it lists `inner`, which holds the ConfigMap. */
  function findingsFor(severity, settings = {}, files = {}) {
    const disk = diskOf({
      ...files,
      'kustomization.yaml': 'resources:\n- https://git.example/other\n- https://git.example/outer\n',
    })
      .set('/cache/other/kustomization.yaml', 'resources: []\n')
      .set('/cache/outer/kustomization.yaml', 'resources: [https://git.example/inner]\n')
      .set('/cache/inner/kustomization.yaml', 'resources: [a.yaml]\n')
      .set('/cache/inner/a.yaml', configMap('a'));
    const rule = probe(
      ({ resource, report }) =>
        report(modeOf(resource), 'Wrong.', { fix: safeFix('Fix', replaceValue(modeOf(resource), 'x')) }),
      { severity },
    );
    const workspace = new Workspace({ reader: memoryReader(disk), roots: [ROOT], now: 0, rules: [rule], settings });
    workspace.db.set(baseStore, {
      folder: '/cache',
      find: (address) => address.replace('https://git.example', '/cache'),
    });
    workspace.add(pathOf('kustomization.yaml'));
    return workspace
      .allFindings()
      .map((finding) => ({ ...finding, text: disk.get(finding.file).slice(finding.start, finding.end) }));
  }

  it("is a note without a fix, on the user's entry that brings it in", () => {
    for (const given of ['error', 'warning'])
      assert.deepEqual(
        findingsFor(given).map(({ severity, text, fixes, related }) => [severity, text, fixes, related[0].file]),
        [['info', 'https://git.example/outer', [], '/cache/inner/a.yaml']],
      );
  });

  it('says where the fault lies', () => {
    const [{ message, related }] = findingsFor('error');
    assert.match(message, /^Wrong\. \(This is in the remote base\.\)/);
    assert.equal(related[0].message, 'In the download');
  });

  it("is dropped if the user's config file turns its rule off", () =>
    assert.deepEqual(findingsFor('error', {}, { '.kubeproof.yaml': 'rules: {test/probe: off}\n' }), []));

  it('is dropped if it is only advice, or if its rule is off', () =>
    assert.deepEqual([findingsFor('info'), findingsFor('error', { rules: { 'test/probe': 'off' } })], [[], []]));
});

describe('a build of a downloaded base and files of the user', () => {
  function findingsFor(rule, downloaded = {}) {
    const listed = ['repo/one', 'repo/two', 'other'].map((name) => `https://git.example/${name}`).join(', ');
    const disk = diskOf({ 'kustomization.yaml': `resources: [${listed}, own.yaml]\n`, 'own.yaml': configMap('own') });
    for (const folder of ['repo/one', 'repo/two', 'other'])
      disk
        .set(`/cache/${folder}/kustomization.yaml`, 'resources: [a.yaml]\n')
        .set(`/cache/${folder}/a.yaml`, configMap(folder.split('/').at(-1)));
    for (const [path, text] of Object.entries(downloaded)) disk.set(path, text);
    const workspace = new Workspace({ reader: memoryReader(disk), roots: [ROOT], now: 0, rules: [rule] });
    workspace.db.set(baseStore, {
      folder: '/cache',
      find: (address) => address.replace('https://git.example', '/cache'),
    });
    for (const name of ['kustomization.yaml', 'own.yaml']) workspace.add(pathOf(name));
    return workspace
      .allFindings()
      .map(({ file, start, end, severity, fixes }) =>
        [severity, disk.get(file).slice(start, end), ...fixes.map(({ title }) => title)].join(' '),
      );
  }
  const modeIn = (scope, name) => modeOf(scope.find({ kind: 'ConfigMap', name }).resources[0]);

  it("tells each fault on the entry of its own folder, and leaves the user's as they are", () =>
    assert.deepEqual(findingsFor(probe(({ resource, report }) => report(modeOf(resource), 'Wrong.'))), [
      'info https://git.example/repo/one',
      'info https://git.example/repo/two',
      'info https://git.example/other',
      'error fast',
    ]));

  it('tells a fault beside the listed folders of a download on an entry of that download', () => {
    const rule = probe(({ resource, report }) => resource.name === 'shared' && report(modeOf(resource), 'Wrong.'));
    const downloaded = {
      '/cache/other/kustomization.yaml': 'resources: [https://git.example/third/app]\n',
      '/cache/third/app/kustomization.yaml': 'resources: [../shared]\n',
      '/cache/third/shared/kustomization.yaml': 'resources: [a.yaml]\n',
      '/cache/third/shared/a.yaml': configMap('shared'),
    };
    assert.deepEqual(findingsFor(rule, downloaded), ['info https://git.example/other']);
  });

  it('offers no fix that reaches into the download', () => {
    const rule = probe(({ resource, scope, report }) => {
      if (resource.name !== 'own') return;
      const [own, theirs] = [modeOf(resource), modeIn(scope, 'one')].map((node) => replaceValue(node, 'x'));
      report(modeOf(resource), 'Wrong.', { fix: [safeFix('both', [...own, ...theirs]), safeFix('own', own)] });
    });
    assert.deepEqual(findingsFor(rule), ['error fast own']);
  });

  it('keeps the error of a duplicate that the user takes part in', () => {
    const severityOf = ([id, ...names]: string[]) => {
      const rule = probe(
        ({ resource, scope, report }) => {
          const related = names.map((name) => ({ at: modeIn(scope, name), message: name }));
          if (resource.name === 'one') report(modeOf(resource), 'Twice.', { related });
        },
        { id },
      );
      return findingsFor(rule)[0].split(' ')[0];
    };
    assert.deepEqual(
      [
        ['kustomize/duplicate', 'two', 'own'],
        ['kustomize/duplicate', 'two'],
        ['test/probe', 'own'],
      ].map(severityOf),
      ['error', 'info', 'info'],
    );
  });
});
