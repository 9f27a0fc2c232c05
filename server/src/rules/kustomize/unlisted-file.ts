import { kustomizationIn, planOf } from '../../kubernetes/kustomize/kustomization';
import { standingOf } from '../../kubernetes/kustomize/standing';
import { writtenResources } from '../../kubernetes/resource';
import { baseName, folderOf } from '../../project/paths';
import { addField, addItem } from '../../text/edits';
import { quote } from '../../text/wording';
import { fileRule, unsafeFix } from '../rule';

export const unlistedFile = fileRule({
  id: 'kustomize/unlisted-file',
  severity: 'hint',
  summary: 'A manifest lies beside a kustomization, but nothing lists it.',
  why: 'Kustomize builds only what is listed, so the objects are not deployed with the rest. A file that the kustomization mentions in a comment is taken to be left out on purpose.',
  fixes: 'unsafe',
  needsIndex: true,
  example: {
    files: {
      'kustomization.yaml': 'resources: []\n',
      'namespace.yaml': `
        apiVersion: v1
        kind: Namespace
        metadata:
          name: «shop»`,
    },
  },
  fileKinds: ['data'],
  check({ db, file, report }) {
    const kustomization = db.get(kustomizationIn, folderOf(file));
    const [first] = kustomization === undefined ? [] : db.get(writtenResources, file);
    if (!first || standingOf(db, file) !== 'loose') return;
    const [plan, name] = [db.get(planOf, kustomization!), baseName(file)];
    if (!plan || plan.isRough) return;
    const resources = plan.root.field('resources');
    report(first.location, `No kustomization lists ${quote(name)}, so Kustomize does not deploy it.`, {
      related: [{ at: resources ?? plan.root, message: 'The kustomization of this folder' }],
      fix: unsafeFix('Add it to "resources"', resources ? addItem(resources, name) : addField(plan.root, 'resources', [name])),
    });
  },
});
