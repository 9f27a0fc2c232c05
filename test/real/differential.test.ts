// Sets the command line's errors against a real API server's verdicts on objects with one fault each.
// DIFFERENTIAL_SEED and DIFFERENTIAL_COUNT choose other mutants, or more of them.
import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { SERVER_RELEASES, startApiServer } from '../../scripts/lib/api-server';
import { checkJson, folderWith } from '../support/cli';
import { mutationsOf, readCorpus, sample } from './differential/mutants';
import { verdictsOn } from './differential/oracle';

const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);
const NEWEST = SERVER_RELEASES.at(-1)!;
const countFor = (release) => Number(process.env.DIFFERENTIAL_COUNT ?? (release === NEWEST ? 6000 : 1500));

/** The corpus as a server takes it: without the kinds and fields that its release lacks. */
async function corpusFor(server) {
  const corpus = readCorpus();
  for (const [index, { message = '' }] of (await verdictsOn(server, corpus)).entries()) {
    for (const [, path] of message.matchAll(/unknown field "([^"]+)"/g)) {
      const steps = path.match(/[^.[\]]+/g)!;
      delete steps.slice(0, -1).reduce((value, step) => value[step], corpus[index])[steps.at(-1)!];
    }
  }
  const verdicts = await verdictsOn(server, corpus);
  return corpus.filter((_, index) => verdicts[index].verdict === 'accepted');
}

async function askServer(release) {
  const server = await startApiServer(release);
  try {
    const corpus = await corpusFor(server);
    if (release === NEWEST)
      assert.equal(corpus.length, readCorpus().length, 'the newest server must accept the whole corpus');
    const mutants = sample(mutationsOf(corpus), countFor(release), SEED).map(({ where, fault, make }) => ({
      title: `${where} ${fault}`,
      object: make(),
    }));
    const entries = [
      ...corpus.map((object) => ({ title: `${object.kind} ${object.metadata.name} unchanged`, object })),
      ...mutants,
    ];
    const verdicts = await verdictsOn(
      server,
      entries.map(({ object }) => object),
    );
    return entries
      .map((entry, index) => ({ ...entry, ...verdicts[index], file: `${index}/manifest.yaml` }))
      .filter(({ verdict }) => verdict !== 'undecided');
  } finally {
    server.stop();
  }
}

function score(entries, folder, args) {
  const { findings } = checkJson(folder, [...args, '.']);
  assert.deepEqual(
    findings.filter(({ rule }) => rule === 'kubeproof/rule-failed'),
    [],
  );
  const errors = new Map<string, string>(
    findings.filter(({ severity }) => severity === 'error').map(({ file, message }) => [file, message]),
  );
  const refused = entries.filter(({ verdict }) => verdict === 'refused');
  const missed = refused.filter(({ file }) => !errors.has(file)).map(({ title, message }) => `${title}: ${message}`);
  const falseErrors = entries
    .filter(({ verdict, file }) => verdict === 'accepted' && errors.has(file))
    .map(({ title, file }) => `${title}: ${errors.get(file)}`);
  const recall = 1 - missed.length / refused.length;
  const caught = `caught ${refused.length - missed.length} of ${refused.length} (${(100 * recall).toFixed(2)}%)`;
  console.log(`      ${caught}; ${falseErrors.length} false errors in ${entries.length - refused.length}`);
  return { recall, missed, falseErrors };
}

function assertAgreement({ recall, missed, falseErrors }, leastRecall) {
  assert.deepEqual(falseErrors, []);
  assert.ok(recall >= leastRecall, `missed:\n${missed.join('\n')}`);
}

for (const release of SERVER_RELEASES) {
  describe(`beside kube-apiserver ${release}`, () => {
    let entries;
    let folder;
    before(async () => {
      entries = await askServer(release);
      folder = folderWith(
        Object.fromEntries(
          entries.map(({ file, object }) => [
            file,
            stringify(object, { compat: 'yaml-1.1', aliasDuplicateObjects: false }),
          ]),
        ),
      );
    });

    it('predicts 99% of its rejections, with no false error', () =>
      assertAgreement(score(entries, folder, ['--kubernetes-version', release]), 0.99));

    if (release === NEWEST)
      it('predicts 93% with no release set, with no false error', () =>
        assertAgreement(score(entries, folder, []), 0.93));
  });
}
