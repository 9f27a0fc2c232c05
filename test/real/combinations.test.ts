// The verdicts that test/rules/api/combinations.test.ts expects are those of a real server.
import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { startApiServer } from '../../scripts/lib/api-server';
import { ACCEPTED, REFUSED } from '../rules/api/combinations';
import { verdictsOn } from './differential/oracle';

/** As kubectl sends it, without empty fields. */
const objectIn = (files) => parse(files['a.yaml'], (_, value) => value ?? undefined);

describe('kube-apiserver 1.34, on fields that are judged together', () => {
  let server;
  before(async () => (server = await startApiServer('1.34')));
  after(() => server.stop());

  async function titlesWithout(verdict, cases) {
    const verdicts = await verdictsOn(
      server,
      cases.map(([, files]) => objectIn(files)),
    );
    return cases.flatMap(([title], index) =>
      verdicts[index].verdict === verdict ? [] : `${title}: ${verdicts[index].message}`,
    );
  }

  it('refuses what we refuse', async () => {
    assert.deepEqual(
      await titlesWithout(
        'refused',
        Object.entries(REFUSED).map(([title, [files]]) => [title, files]),
      ),
      [],
    );
  });

  it('accepts what we accept', async () =>
    assert.deepEqual(await titlesWithout('accepted', Object.entries(ACCEPTED)), []));
});
