import assert from 'node:assert/strict';
import { findingsOf } from '../../support/rule-tester';
import { deployment } from '../../support/manifests';
import { pod } from './manifests';

const rulesOf = (files) => findingsOf(files).map(({ rule }) => rule);

describe('one slip gives one finding', () => {
  it('for a number that cannot be decoded', () => {
    assert.deepEqual(rulesOf(pod('ports: [{containerPort: 2147483648}]')), ['schema/wrong-type']);
  });

  it('for content that is not indented below its key', () => {
    const text = deployment('web').replace(
      /selector:\s+matchLabels:\s+\{?app: web\}?/,
      'selector:\n  matchLabels: {app: web}',
    );
    assert.deepEqual(rulesOf({ 'web.yaml': text }), ['schema/unknown-field']);
  });
});
