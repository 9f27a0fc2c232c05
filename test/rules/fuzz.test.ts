import assert from 'node:assert/strict';
import { allRules } from '../../server/src/rules';
import { groupBy } from '../../server/src/util/grouping';
import { damaged, failures, summary } from '../support/damage';
import { withCertificates } from '../support/pki';
import { dice } from '../support/random';
import { dedent, ROOT, workspaceOf } from '../support/workspace';

const SEEDS = Number(process.env.FUZZ_SEEDS ?? 4);
const EDITS = 3;

function filesOf({ files, certificates }) {
  const texts = Object.entries(certificates ? withCertificates(files, certificates) : files);
  return Object.fromEntries(texts.map(([name, text]) => [name, dedent(text).replace(/[«»]/g, '')]));
}

describe("the rules' examples, while they are damaged edit by edit", () => {
  const rules = allRules.filter(({ example }) => Object.keys(example.files).length > 0);
  for (const [family, own] of groupBy(rules, ({ id }) => id.split('/')[0])) {
    it(`make no rule fail, and end with the findings of a fresh run: ${family}`, () => {
      for (const { id, example } of own) {
        const [original, options] = [filesOf(example), { settings: example.settings, now: Date.now() }];
        for (let seed = 0; seed < SEEDS; seed++) {
          const [random, files] = [dice(seed), { ...original }];
          const workspace = workspaceOf(files, options);
          for (let edit = 0; edit < EDITS; edit++) {
            const name = random.pick(Object.keys(files));
            files[name] = damaged(files[name], random).trimStart();
            workspace.setText(`${ROOT}/${name}`, files[name]);
            assert.deepEqual(failures(summary(workspace)), [], `${id}, seed ${seed}`);
          }
          assert.deepEqual(summary(workspace), summary(workspaceOf(files, options)), `${id}, seed ${seed}`);
        }
      }
    });
  }
});
