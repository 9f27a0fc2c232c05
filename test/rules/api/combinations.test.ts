import assert from 'node:assert/strict';
import { findingsOf } from '../../support/rule-tester';
import { ACCEPTED, REFUSED } from './combinations';
import { release } from './manifests';

const errorsIn = (files) =>
  findingsOf(files, { settings: release('1.34') })
    .filter(({ severity }) => severity === 'error')
    .map(({ message }) => message);

describe('fields that are judged together', () => {
  for (const [title, [files, message]] of Object.entries(REFUSED)) {
    it(`refuses ${title}, for that alone`, () => {
      const errors = [...new Set(errorsIn(files))];
      assert.equal(errors.length, 1, errors.join('\n'));
      assert.match(errors[0], message);
    });
  }

  for (const [title, files] of Object.entries(ACCEPTED))
    it(`accepts ${title}`, () => assert.deepEqual(errorsIn(files), []));
});
