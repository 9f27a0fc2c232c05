import { show } from '../../text/wording';
import { changeTo, documentRule } from '../rule';

const HEADER = { apiVersion: 'v1', kind: 'Config' };

export const kubeconfigHeader = documentRule({
  id: 'kubeconfig/header',
  severity: 'error',
  summary: 'A kubeconfig has an `apiVersion` other than `v1`, or a `kind` other than `Config`.',
  why: 'kubectl cannot load the file. Both keys may be left out, but letter case matters in their values.',
  prevents: ['error loading config file', 'is registered for version'],
  fixes: 'unsafe',
  roles: ['kubeconfig'],
  example: {
    files: {
      kubeconfig: `
        apiVersion: v1
        kind: «config»
        clusters:
          - name: lab
            cluster:
              server: https://lab.example.com:6443`,
    },
  },
  check({ document: { root }, report }) {
    for (const [name, value] of Object.entries(HEADER)) {
      const field = root?.get(name);
      if (!field?.string || field.string === value) continue;
      report(field, `A kubeconfig's ${name} is "${value}", not ${show(field)} (error loading config file).`, {
        fix: changeTo(field, value),
      });
    }
  },
});
