// Changes one field of a stored object at a time, and compares our verdict with the API server's: ours from the cluster, and
// ours from the earlier file alone.
import assert from 'node:assert/strict';
import { startApiServer } from '../../scripts/lib/api-server';
import { IMMUTABLE_FIELDS } from '../../server/src/kubernetes/cluster/immutable-fields';
import { setEarlierSide } from '../support/changes';
import { checkAgainst } from '../support/mock-cluster';
import { findingsOf } from '../support/rule-tester';
import { SUBJECTS } from './support/field-changes';

const CLUSTER_WIDE = /Class$|Volume$|Driver$|^Cluster|^CustomResource/;

function changed(object, path, value) {
  const copy = JSON.parse(JSON.stringify(object));
  const steps = path.split('.');
  steps.slice(0, -1).reduce((part, step) => part[step], copy)[steps.at(-1)] = value;
  return copy;
}

describe('immutable fields', () => {
  let server;
  before(
    async () => (server = await startApiServer('1.34', ['--disable-admission-plugins=PersistentVolumeClaimResize'])),
  );
  after(() => server?.stop());

  it('are those that the API server refuses to change', async () => {
    const apply = (path, object, more = '') =>
      server.call(
        'PATCH',
        `${path}?fieldManager=test&force=true${more}`,
        JSON.stringify(object),
        'application/apply-patch+yaml',
      );
    const trials = [];
    for (const [index, [apiVersion, kind, plural, content, changes, status]] of SUBJECTS.entries()) {
      const namespace = CLUSTER_WIDE.test(kind) ? undefined : 'default';
      const stored = { apiVersion, kind, metadata: { name: `subject-${index}`, namespace }, ...content };
      const path = `${apiVersion === 'v1' ? '/api' : '/apis'}/${apiVersion}${namespace ? '/namespaces/default' : ''}/${plural}/${stored.metadata.name}`;
      assert.equal((await apply(path, stored)).status, 201, kind);
      if (status)
        assert.equal(
          (await server.call('PATCH', `${path}/status`, JSON.stringify({ status }), 'application/merge-patch+json'))
            .status,
          200,
        );
      if (kind === 'CustomResourceDefinition')
        server.kubectl(['wait', '--for=condition=Established', 'crd', '--all', '--timeout=120s']);
      // With the server's defaults spelt out, the object is the same one.
      const spec = JSON.parse((await server.call('GET', path)).text).spec;
      const spelt = spec && kind !== 'Job' && kind !== 'Pod' ? [['spec', spec]] : [];
      for (const [field, value] of [['kind', kind], ...spelt, ...changes]) {
        const object = changed(stored, field, value);
        trials.push({
          title: `${index} ${kind} ${JSON.stringify([field, value])}`,
          object,
          stored,
          // An earlier commit's claim is taken to be bound.
          isToldByFiles: kind !== 'PersistentVolumeClaim' || status !== undefined,
          answer: await apply(path, object, '&dryRun=All'),
        });
      }
    }
    const files = Object.fromEntries(
      trials.map(({ object }, index) => [`${index}/object.json`, JSON.stringify(object)]),
    );
    const ours = (await checkAgainst(undefined, files, { kubeconfig: server.kubeconfig })).findings.filter(
      ({ rule }) => rule === 'cluster/immutable-field',
    );
    const earlier = Object.fromEntries(
      trials.map(({ stored }, index) => [`${index}/object.json`, JSON.stringify(stored)]),
    );
    const sinceEarlier = findingsOf(files, { prepare: (db) => setEarlierSide(db, earlier) }).filter(
      ({ rule }) => rule === 'cluster/immutable-field',
    );
    const disagreements = (findings, counts) =>
      trials.flatMap((trial, index) => {
        const { title, answer } = trial;
        const phrases = findings
          .filter(({ file }) => file.endsWith(`/${index}/object.json`))
          .map(({ message }) => /\("(.+)"\)\./.exec(message)[1]);
        const agrees =
          answer.status === 200
            ? phrases.length === 0
            : phrases.length > 0 && phrases.every((phrase) => answer.text.includes(phrase));
        return agrees || !counts(trial)
          ? []
          : [
              `${title}: we say [${phrases.join()}], the server ${answer.status} ${answer.status === 200 ? '' : JSON.parse(answer.text).message.slice(-300)}`,
            ];
      });
    assert.deepEqual(
      disagreements(ours, () => true),
      [],
      'against the cluster',
    );
    assert.deepEqual(
      disagreements(sinceEarlier, ({ isToldByFiles }) => isToldByFiles),
      [],
      'against the earlier side',
    );
    const paths = new Set(IMMUTABLE_FIELDS.map(({ path }) => path));
    assert.deepEqual(
      [...paths].filter((path) => !ours.some(({ message }) => message.startsWith(`${path} `))),
      [],
      'rows of the table that no trial reaches',
    );
    console.log(
      `      ${trials.length} changes, of which the server refused ${trials.filter(({ answer }) => answer.status !== 200).length}; ${trials.filter(({ isToldByFiles }) => isToldByFiles).length} also from files`,
    );
  });
});
