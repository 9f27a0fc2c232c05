// Compares our verdicts with `kubeadm config validate`. KUBEADM_SEED and KUBEADM_FILES widen the search.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { program } from '../../scripts/lib/programs';
import { FEATURE_GATES } from '../../server/src/rules/kubeadm/feature-gate';
import { compareVersions } from '../../server/src/values/versions';
import { folderWith, kubeproof } from '../support/cli';
import { findingsOf } from '../support/rule-tester';
import { mutate, soundFiles } from './support/kubeadm-files';

const SEED = Number(process.env.KUBEADM_SEED ?? 1);
const FILES = Number(process.env.KUBEADM_FILES ?? 400);
const RELEASES = ['1.29', '1.30', '1.31', '1.32', '1.33', '1.34'] as const;

const textOf = (documents) => documents.map((document) => stringify(document, { version: '1.1' })).join('---\n');

function kubeadm(release, args) {
  const { status, stdout, stderr, error } = spawnSync(program(`kubernetes-${release as '1.34'}`, 'kubeadm'), args, {
    encoding: 'utf8',
  });
  assert.ifError(error);
  return { isRefused: status !== 0, stdout, stderr };
}

const validate = (release, text) =>
  kubeadm(release, ['config', 'validate', '--config', join(folderWith({ 'a.yaml': text }), 'a.yaml')]);

/** A line about the disagreement, if there is one. */
function compare(release, text, title) {
  const { isRefused, stderr } = validate(release, text);
  const errors = findingsOf({ 'kubeadm.yaml': text }, { settings: { kubernetesVersion: release } }).filter(
    // kubeadm passes flags on unread. The components refuse them, as components.test.ts shows.
    ({ rule, severity }) => severity === 'error' && !rule.startsWith('component/'),
  );
  const disagreement =
    isRefused === errors.length > 0
      ? []
      : [`${title}: ${isRefused ? `missed ${stderr.slice(0, 240)}` : `false ${errors[0].message}`}`];
  return { isRefused, disagreement };
}

describe('against kubeadm', () => {
  it('agrees on mutated files', () => {
    const numbers = fc.sample(fc.noBias(fc.nat()), { seed: SEED, numRuns: FILES * 8 });
    const pick = (choices) => choices[numbers.pop()! % choices.length];
    const results = Array.from({ length: FILES }, () => {
      const version = pick(['v1beta3', 'v1beta4']);
      const documents = pick(soundFiles(version, '1.34'));
      const change = mutate(documents, pick);
      return compare('1.34', textOf(documents), `${version}, ${change}`);
    });
    const refused = results.filter(({ isRefused }) => isRefused).length;
    console.log(`      kubeadm refused ${refused} of ${FILES} files`);
    assert.deepEqual([...new Set(results.flatMap(({ disagreement }) => disagreement))], []);
    assert.ok(refused > FILES / 4 && refused < (FILES * 3) / 4, 'the files should be a mix of sound and refused ones');
  });

  for (const release of RELEASES) {
    it(`agrees with ${release} on API versions and feature gates`, () => {
      const files = ['v1beta3', 'v1beta4'].flatMap((version) => soundFiles(version, release).map(textOf));
      assert.deepEqual(
        files.flatMap((text, index) => compare(release, text, `file ${index}`).disagreement),
        [],
      );
      const listed = kubeadm(release, ['init', '--help']).stdout.match(/\w+(?==true\|false)/g)!;
      const ours = [...FEATURE_GATES].filter(
        ([, [first, last = release]]) => compareVersions(first, release) <= 0 && compareVersions(last, release) >= 0,
      );
      assert.deepEqual(ours.map(([name]) => name).sort(), listed.sort());
    });
  }

  it('finds nothing in the defaults that kubeadm prints', () => {
    const commands = [
      ['init-defaults', '--component-configs', 'KubeletConfiguration,KubeProxyConfiguration'],
      ['join-defaults'],
      ['reset-defaults'],
      ['upgrade-defaults'],
    ];
    for (const command of commands) {
      const { stdout } = kubeadm('1.34', ['config', 'print', ...command]);
      assert.match(stdout, /kubeadm\.k8s\.io/);
      assert.deepEqual(
        findingsOf({ 'kubeadm.yaml': stdout }).map(({ message }) => message),
        [],
      );
    }
  });

  it('migrates v1beta3 to what kubeadm migrates it to', () => {
    for (const text of soundFiles('v1beta3', '1.34').map(textOf)) {
      const folder = folderWith({ 'ours.yaml': text });
      const withDefaults = (file) =>
        kubeadm('1.34', ['config', 'migrate', '--old-config', join(folderWith({ 'a.yaml': file }), 'a.yaml')]).stdout;
      const theirs = withDefaults(text);
      kubeproof(folder, ['check', '--fix', '--unsafe-fixes']);
      const migrated = readFileSync(join(folder, 'ours.yaml'), 'utf8');
      assert.doesNotMatch(migrated, /v1beta3/);
      assert.equal(validate('1.34', migrated).isRefused, false);
      // kubeadm sorts the arguments, and we keep their order.
      assert.deepEqual(withDefaults(migrated).split('\n').sort(), withDefaults(theirs).split('\n').sort());
      // A second migration resets the timeouts, so they are compared apart.
      for (const [timeout] of migrated.matchAll(/(?<=timeouts:\n).+/g)) assert.ok(theirs.includes(timeout), timeout);
      assert.match(migrated, /timeouts:/);
    }
  });
});
