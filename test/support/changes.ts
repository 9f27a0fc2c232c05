// Judges a change between two sets of files in memory.
import assert from 'node:assert/strict';
import { openEarlierWorkspace } from '../../server/src/engine/earlier-workspace';
import { kindByName } from '../../server/src/project/documents';
import { withCertificates } from './pki';
import { runCase } from './rule-tester';
import { dedent, memoryReader, ROOT } from './workspace';

/** Gives a database an earlier side. `files` maps names below ROOT to texts. */
export function setEarlierSide(db, files) {
  const disk = new Map(Object.entries<string>(files).map(([name, text]) => [`${ROOT}/${name}`, dedent(text)]));
  openEarlierWorkspace(db, memoryReader(disk), [...disk.keys()].filter(kindByName));
}

/** As `testRule`, but each case has the files `before`, and in `after` those that change. One that is null is deleted. */
export function testChanges(rule, cases) {
  describe(rule.id, () => {
    for (const [title, { before, after, certificates, ...rest }] of Object.entries<never>(cases) as [string, Case][]) {
      it(title, () => {
        const [old, changed] = certificates ? expand(before, after, certificates) : [before, after];
        const files = Object.fromEntries(Object.entries({ ...old, ...changed }).filter(([, text]) => text !== null));
        const findings = runCase(rule, { ...rest, files, prepare: (db) => setEarlierSide(db, old) });
        assert.ok(!rest.message || findings.length > 0, 'a message is expected, but nothing is marked');
      });
    }
  });
}

interface Case {
  before: object;
  after: object;
  certificates?: object;
  message?: unknown;
}

/** Both sides get the same certificates. */
function expand(before, after, certificates) {
  const named = (side, files) => Object.entries(files).map(([name, text]) => [`${side}${name}`, text]);
  const all = Object.entries(
    withCertificates(Object.fromEntries([...named('-', before), ...named('+', after)]), certificates),
  );
  return ['-', '+'].map((side) =>
    Object.fromEntries(all.filter(([name]) => name.startsWith(side)).map(([name, text]) => [name.slice(1), text])),
  );
}
