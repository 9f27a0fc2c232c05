import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { checkJson, folderWith } from '../support/cli';

/** By example: the rules that it draws, and those that no fix can settle. */
const EXAMPLES = {
  openshift: [
    ['network-type', 'virtual-ip', 'virtual-ip', 'proxy'],
    ['virtual-ip', 'virtual-ip'],
  ],
  kubeadm: [['subnet-overlap', 'unmounted-file', 'extra-args'], ['subnet-overlap']],
  'cluster-api': [['version-fields', 'replicas', 'secret-label'], []],
  'cert-manager': [['removed-version', 'certificate', 'issuer-reference'], []],
};

describe('the installer examples', () => {
  for (const [name, [drawn, left]] of Object.entries(EXAMPLES)) {
    it(`${name} draws its findings, and the fixes mend what they can`, () => {
      const folder = folderWith();
      cpSync(join(__dirname, '../../examples', name), folder, { recursive: true });
      const rulesOf = (args) => checkJson(folder, args).findings.map(({ rule }) => rule.replace(`${name}/`, ''));
      assert.deepEqual(rulesOf([]), drawn);
      assert.deepEqual(rulesOf(['--fix', '--unsafe-fixes']), left);
    });
  }
});
