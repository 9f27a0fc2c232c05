import assert from 'node:assert/strict';
import { roleOf } from '../../server/src/kubernetes/classify';
import { kindByName } from '../../server/src/project/documents';
import { kubectlDialect } from '../../server/src/text/dialects';
import { parseYaml } from '../../server/src/text/yaml/parse';

describe('what a file is', () => {
  it('is a kubeconfig by its name, unless that is the name of a program or a page', () => {
    const names = [
      'kubeconfig',
      'kubeconfig-prod',
      'kubeconfig.eu.example.com',
      'kubeconfig.yml.ts',
      'kubeconfig.go',
      'kubeconfig.md',
    ];
    assert.deepEqual(
      names.filter((name) => kindByName(`/${name}`)),
      names.slice(0, 3),
    );
  });

  it('is an install-config with or without a kind', () => {
    const documents = parseYaml(
      '/a.yaml',
      'apiVersion: v1\nbaseDomain: a\n---\napiVersion: v1\nkind: InstallConfig\nbaseDomain: a\n',
      kubectlDialect,
    );
    assert.deepEqual(documents.map(roleOf), ['install-config', 'install-config']);
  });
});
