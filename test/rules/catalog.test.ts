import assert from 'node:assert/strict';
import { allRules } from '../../server/src/rules';
import { runCase } from '../support/rule-tester';

/** About what the Problems panel shows. That the clause is the cause is for a reader to judge; a long lead-in or list is not. */
const LONGEST_LEAD = 105;
/** The colon of the API server's "Invalid value:" and its like ends no clause. */
const END_OF_CLAUSE =
  /(?<!value|Forbidden): |[.?](\s|$)|; | \(|, (so|but|and|which|while|since|not|only|or|as|by) | than /;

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
    it(`${rule.id} finds what its example shows, and leads with a short clause`, () => {
      const findings = runCase(rule, rule.example);
      assert.ok(findings.length > 0, 'the example marks nothing');
      for (const { message } of findings) assert.ok(message.search(END_OF_CLAUSE) <= LONGEST_LEAD, message);
    });
  }
});
