import assert from 'node:assert/strict';
import { allRules } from '../../server/src/rules';
import { runCase } from '../support/rule-tester';

describe('every rule', () => {
  it('has an id of its own, in the form family/name', () => {
    const ids = allRules.map(({ id }) => id);
    assert.deepEqual(
      ids.filter((id, index) => ids.indexOf(id) !== index || !/^[a-z-]+\/[a-z\d-]+$/.test(id)),
      [],
    );
  });

  it('says in sentences what it finds and why that hurts', () => {
    assert.deepEqual(
      allRules.filter(({ summary, why }) => !summary.endsWith('.') || why.length < 20).map(({ id }) => id),
      [],
    );
  });

  // Rules that files alone cannot set off are shown by their own tests.
  for (const rule of allRules.filter(({ example }) => !example.needsHelm && Object.keys(example.files).length > 0)) {
    it(`${rule.id} finds what its example shows`, () => {
      const findings = runCase(rule, rule.example);
      assert.ok(findings.length > 0, 'the example marks nothing');
    });
  }
});
