import assert from 'node:assert/strict';
import { changesForMoves } from '../../server/src/assist/deploy/named-paths';
import { appSet, REPOSITORY } from '../support/gitops';
import { configMap } from '../support/objects';
import { ROOT, workspaceOf } from '../support/workspace';

describe("a git generator's path, when its folder moves", () => {
  const changedTexts = (revision) => {
    const generator = `{git: {repoURL: "${REPOSITORY}", revision: ${revision}, directories: [{path: "apps/*"}]}}`;
    const { db } = workspaceOf({
      '.git/config': `[remote "origin"]\n\turl = ${REPOSITORY}\n`,
      'set.yaml': appSet(generator, 'web', '"{{path}}"'),
      'apps/web/a.yaml': configMap('shop/web'),
    });
    return changesForMoves(db, [{ from: `${ROOT}/apps`, to: `${ROOT}/services` }]).map(({ text }) => text);
  };
  it('follows it', () => assert.deepEqual(changedTexts('HEAD'), ['"services/*"']));
  it('stays if the generator reads a tag, which still has the old folder', () =>
    assert.deepEqual(changedTexts('v1.2.0'), []));
});
