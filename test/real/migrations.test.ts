// A real server refuses each object of a removed API version, and accepts what the fix makes of it.
import assert from 'node:assert/strict';
import { parse, stringify } from 'yaml';
import { startApiServer } from '../../scripts/lib/api-server';
import { retiredApis } from '../../server/src/kubernetes/api/history';
import { applyEdits } from '../../server/src/text/edit/file-edits';
import { compareVersions } from '../../server/src/values/versions';
import { findingsOf } from '../support/rule-tester';
import { textOf } from './custom/compare';
import { readCorpus } from './differential/mutants';
import { verdictsOn } from './differential/oracle';

const settings = { kubernetesVersion: '1.34' };

describe('migrations against kube-apiserver 1.34', () => {
  const removed = retiredApis().filter(
    ({ removedIn }) => removedIn !== undefined && compareVersions(removedIn, '1.34') <= 0,
  );
  const written = textOf('retired.yaml').split(/^---\n/m);
  const isWritten = ({ apiVersion, kind }) =>
    written.map((text) => parse(text)).some((object) => object.apiVersion === apiVersion && object.kind === kind);
  // Where the fields did not change, today's objects serve as old ones.
  const corpus = readCorpus();
  const relabelled = removed
    .filter((api) => !isWritten(api))
    .flatMap(({ apiVersion, kind, successor }) =>
      corpus
        .filter((object) => object.kind === kind && object.apiVersion === successor?.apiVersion)
        .slice(0, 1)
        .map((object) => stringify({ ...object, apiVersion })),
    );
  let server;
  before(async () => (server = await startApiServer('1.34', ['--runtime-config=api/all=true'])));
  after(() => server.stop());

  it('no removed version is served, even with every version switched on', async () => {
    for (const { apiVersion, kind } of removed) {
      const { status, text } = await server.call('GET', `/apis/${apiVersion}`);
      assert.ok(
        status === 404 || !JSON.parse(text).resources.some((resource) => resource.kind === kind),
        `${apiVersion} ${kind}`,
      );
    }
  });

  for (const text of [...written, ...relabelled]) {
    const { apiVersion, kind, metadata } = parse(text);
    it(`${kind} ${metadata.name ?? ''} of ${apiVersion}`, async () => {
      const findings = findingsOf({ 'old.yaml': text }, { settings }).filter(({ severity }) => severity === 'error');
      assert.deepEqual(
        findings.map(({ rule }) => rule),
        ['version/removed-api'],
      );
      assert.ok(findings[0].fixes[0], findings[0].message);
      const migrated = applyEdits(text, findings[0].fixes[0].edits);
      assert.deepEqual(
        findingsOf({ 'new.yaml': migrated }, { settings })
          .filter(({ severity }) => severity === 'error')
          .map(({ message }) => message),
        [],
      );
      const [{ verdict, message }] = await verdictsOn(server, [parse(migrated)]);
      // A review has no name, which only kubectl minds.
      if (!kind.endsWith('Review') || !/insists on a name/.test(message!))
        assert.equal(verdict, 'accepted', `${message}\n${migrated}`);
    });
  }
});
