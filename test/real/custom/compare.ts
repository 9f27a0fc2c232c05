// Sets our findings beside a real server's verdicts.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseAllDocuments } from 'yaml';
import { findingsOf } from '../../support/rule-tester';
import { verdictsOn } from '../differential/oracle';

export const textOf = (name) => readFileSync(join(__dirname, name), 'utf8');
export const objectsIn = (name) => parseAllDocuments(textOf(name)).map((document) => document.toJS());

/** Creates CRDs, and waits until their kinds are served. */
export async function install(server, crds) {
  for (const crd of crds) {
    const { status, text } = await server.call(
      'POST',
      '/apis/apiextensions.k8s.io/v1/customresourcedefinitions',
      JSON.stringify(crd),
    );
    assert.equal(status, 201, text);
  }
  for (const { spec } of crds) {
    const path = `/apis/${spec.group}/${spec.versions.find(({ served }) => served).name}/${spec.names.plural}`;
    for (let tries = 0; (await server.call('GET', path)).status !== 200; tries++) {
      assert.ok(tries < 600, `${path} is not served`);
      await sleep(100);
    }
  }
}

/** `cases` are { label, object }. Lists the labels of missed refusals and of false errors. */
export async function compare(server, release, cases, ...crds) {
  const custom = new Map(
    crds.map(({ spec }) => [spec.names.kind, { plural: spec.names.plural, namespaced: spec.scope === 'Namespaced' }]),
  );
  const verdicts = await verdictsOn(
    server,
    cases.map(({ object }) => object),
    custom,
  );
  const files = Object.fromEntries([
    ...crds.map((crd, index) => [`crds/${index}.json`, JSON.stringify(crd)]),
    ...cases.map(({ object }, index) => [`${index}/object.json`, JSON.stringify(object)]),
  ]);
  const findings = findingsOf(files, {
    settings: { kubernetesVersion: release, crdFolders: crds.length > 0 ? ['/project/crds'] : [] },
  });
  const errors = new Map(
    findings.filter(({ severity }) => severity === 'error').map(({ file, message }) => [file, message]),
  );
  const judged = cases.map(({ label }, index) => ({
    label,
    ...verdicts[index],
    error: errors.get(`/project/${index}/object.json`),
  }));
  const having = (wanted) => judged.filter(({ verdict }) => verdict === wanted);
  return {
    refused: having('refused').length,
    accepted: having('accepted').length,
    undecided: having('undecided').map(({ label, message }) => `${label}: ${message}`),
    missed: having('refused')
      .filter(({ error }) => !error)
      .map(({ label, message }) => `${label}: ${message.replace(/\{"Rule".*?\}|\s+/g, ' ').slice(0, 400)}`),
    falseErrors: having('accepted')
      .filter(({ error }) => error)
      .map(({ label, error }) => `${label}: ${error}`),
    unevaluated: findings
      .filter(({ rule }) => rule === 'custom/unevaluated-rule')
      .map(({ file, message }) => `${cases[parseInt(file.slice(9), 10)].label}: ${message}`),
  };
}
