// Mutated custom resources and CRDs, judged by a real API server and by us. SEED picks other mutants; ALL=1 takes every one.
import assert from 'node:assert/strict';
import { startApiServer } from '../../scripts/lib/api-server';
import { compare, install, objectsIn } from './custom/compare';
import { faultsOf, keywordsAt } from './custom/mutants';
import { sample } from './differential/mutants';

const SEED = Number(process.env.SEED ?? 1);
const casesOf = (mutations, count) =>
  sample(mutations, process.env.ALL ? Infinity : count, SEED).map(({ place, fault, make }) => ({
    label: `${place} ${fault}`,
    object: make(),
  }));

describe('against kube-apiserver 1.34', () => {
  const [crd, ...fleets] = objectsIn('fleet.yaml');
  let server;
  before(async () => (server = await startApiServer('1.34')));
  after(() => server.stop());

  function expectAgreement({ refused, accepted, missed, falseErrors }, leastRecall) {
    console.log(
      `      ${refused - missed.length} of ${refused} refusals predicted, ${falseErrors.length} false errors in ${accepted} accepted objects`,
    );
    if (process.env.ALL) console.log(missed.join('\n'));
    assert.deepEqual(falseErrors, []);
    assert.ok(refused > 300 && accepted > 200, 'too few verdicts');
    assert.ok(1 - missed.length / refused >= leastRecall, missed.join('\n'));
  }

  it('mutated CRDs get the same verdict', async () => {
    const cases = casesOf(faultsOf(crd, keywordsAt), 800);
    expectAgreement(await compare(server, '1.34', [{ label: 'unchanged', object: crd }, ...cases]), 0.98);
  });

  it('mutated custom resources get the same verdict', async () => {
    await install(server, [crd]);
    const cases = casesOf(
      fleets.flatMap((fleet) => faultsOf(fleet)),
      1500,
    );
    const result = await compare(
      server,
      '1.34',
      [...fleets.map((object) => ({ label: 'unchanged', object })), ...cases],
      crd,
    );
    assert.deepEqual(result.unevaluated, []);
    expectAgreement(result, 0.99);
  });
});
