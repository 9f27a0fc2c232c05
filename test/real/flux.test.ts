import assert from 'node:assert/strict';
import { compareWithFlux, flux } from '../../scripts/lib/flux';
import { expand } from '../../server/src/deploy/flux/envsubst';
import { folderWith } from '../support/cli';
import { randomExpression, randomFluxTree, randomVariables } from '../support/flux-trees';
import { dice } from '../support/random';

const SEEDS = Number(process.env.FLUX_SEEDS ?? 25);
const seeds = Array.from({ length: SEEDS }, (_, seed) => seed);

describe('beside the real flux', () => {
  it(`${SEEDS} random trees are built alike`, () => {
    for (const seed of seeds) {
      const { comparisons, skipped } = compareWithFlux(folderWith(randomFluxTree(seed)));
      assert.deepEqual([comparisons.length, skipped], [3, 0], `seed ${seed}`);
      for (const { unit, ours, theirs } of comparisons)
        assert.deepEqual({ seed, unit, objects: ours }, { seed, unit, objects: theirs });
    }
  });

  it('random expressions are filled in alike', () => {
    for (const seed of seeds) {
      const random = dice(seed);
      const variables = randomVariables(random);
      const lines = Array.from({ length: 40 }, () => randomExpression(random));
      const printed = flux(['envsubst'], variables, `${lines.join('\n')}\n`).stdout.split('\n');
      assert.deepEqual(
        lines.map((line) => [line, expand(line, (name) => variables[name]).text]),
        lines.map((line, number) => [line, printed[number]]),
      );
    }
  });

  it('the same expressions are refused', () => {
    for (const text of [
      '${my-app}',
      '${a.b}',
      '${A[0]}',
      '${}',
      '${A',
      '${ A }',
      '${A/x}',
      '${A-x}',
      '${A:=x',
      '${A}',
      '$${a.b}',
      '${A/x/}',
      '${1}',
    ])
      assert.equal(
        expand(text, () => 'x').malformed !== undefined,
        flux(['envsubst'], { A: 'x' }, `${text}\n`).status !== 0,
        text,
      );
  });
});
