import { show } from '../../text/wording';
import { fileRule } from '../rule';
import { buildsOf, reportProblems } from './problems';

const REASONS: Record<string, string> = {
  remote: 'is remote, and "kubeproof download" has not brought it',
  'outside the workspace': 'lies outside the workspace',
  'a placeholder': 'is not a plain path',
  unreadable: 'cannot be read',
};

export const notBuilt = fileRule({
  id: 'kustomize/not-built',
  severity: 'hint',
  summary: 'Part of a kustomization cannot be built offline and without running a program.',
  why: 'What a remote base that is not downloaded, a chart or a plugin makes is unknown, so references to it and patches for it are not checked. The rest still is.',
  example: {
    files: {
      'kustomization.yaml': `
        resources:
          - «https://example.com/releases/v1.2.0/install.yaml»`,
    },
  },
  fileKinds: ['data'],
  check(context) {
    for (const { build } of context.once(buildsOf)) {
      const unknown = build.links.filter(({ found, entry }) => found.is in REASONS && entry.kind === 'scalar');
      for (const { entry, found } of unknown)
        context.report(entry, `This entry ${REASONS[found.is]}, so what ${show(entry)} holds is unknown.`);
      if (unknown.some(({ found }) => found.is === 'remote'))
        context.notChecked('remote bases that are missing; run "kubeproof download"');
      if (unknown.some(({ found }) => found.is !== 'remote') || build.problems.some(({ kind }) => kind === 'not built'))
        context.notChecked('charts, plugins and other parts of kustomizations that are not built');
    }
    reportProblems(context, 'not built');
  },
});
