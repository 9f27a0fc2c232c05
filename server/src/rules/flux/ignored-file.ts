import { fluxFilter } from '../../deploy/flux/kustomization';
import { rootOf } from '../../project/files';
import { relativePath } from '../../project/paths';
import { quote } from '../../text/wording';
import { groupBy } from '../../util/grouping';
import { configMap, fluxKustomization } from '../deploy/examples';
import { objectsDeployedBy } from '../deploy/units';
import { resourceRule } from '../rule';

export const ignoredFile = resourceRule({
  id: 'flux/ignored-file',
  severity: 'warning',
  summary: 'A kustomization lists a file that Flux leaves out of its copy of the repository.',
  why: "The build works on your machine and fails in the cluster. Flux leaves out what `.sourceignore` or the GitRepository's `ignore` covers, and by default the files of CI systems.",
  prevents: ['no such file or directory'],
  example: {
    files: {
      'cluster/apps.yaml': fluxKustomization('web', 'path: ./apps/web'),
      '.sourceignore': 'local-*\n',
      'apps/web/kustomization.yaml': 'resources: [local-settings.yaml]\n',
      'apps/web/local-settings.yaml': configMap('name: «web», namespace: default'),
    },
  },
  kinds: ['Kustomization'],
  check(context) {
    const { db, resource, report } = context;
    const reference = resource.root.at('spec', 'sourceRef');
    if (reference?.get('kind')?.text !== 'GitRepository') return;
    const top = rootOf(db, resource.file);
    const isKept = fluxFilter(db, reference, top);
    for (const [file, [first]] of groupBy(objectsDeployedBy(context), (object) => object.file)) {
      if (isKept(file)) continue;
      const message = `Flux leaves ${quote(relativePath(top, file))} out of its source, so the build fails (no such file or directory).`;
      report(first!.location, message, {
        related: [{ at: resource.location, message: 'The Kustomization that needs it' }],
      });
    }
  },
});
