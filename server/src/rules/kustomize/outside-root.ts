import { usesFlux } from '../../deploy/units/roots';
import { isWithin } from '../../project/paths';
import { show } from '../../text/wording';
import { fileRule } from '../rule';
import { buildsOf } from './problems';

export const outsideRoot = fileRule({
  id: 'kustomize/outside-root',
  severity: 'info',
  summary: 'A kustomization names a single file outside its own folder.',
  why: 'Kustomize and `kubectl apply -k` refuse this unless they run with `--load-restrictor LoadRestrictionsNone`. Many build scripts pass that flag, so this is only a note, and there is none where Flux deploys. Naming a folder with a kustomization always works.',
  prevents: ['is not in or below'],
  example: {
    files: {
      'prod/kustomization.yaml': `
        resources:
          - «../namespace.yaml»`,
      'namespace.yaml': `
        apiVersion: v1
        kind: Namespace
        metadata:
          name: shop`,
    },
  },
  fileKinds: ['data'],
  check(context) {
    const { db, report } = context;
    for (const { entry, found, folder } of context.once(buildsOf).flatMap(({ build }) => build.links)) {
      if (found.is !== 'file' || found.address || isWithin(folder, found.path) || usesFlux(db)) continue;
      const message = `By default Kustomize refuses ${show(entry)}, a file outside this folder (security; file is not in or below).`;
      report(entry, message);
    }
  },
});
