import { kustomizationIn, planOf } from '../../deploy/kustomize/kustomization';
import { consequenceOf, referencesJudgedBy, type Link } from '../../kubernetes/references/references';
import { resourcesOfBuild } from '../../deploy/units/builds';
import { fileUsageOf } from '../../deploy/file-usage';
import { buildIn, deploymentsUsing } from '../../deploy/units/placed';
import { BuildScope } from '../../deploy/scopes/build-scope';
import { writtenResources, type Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { baseName, folderOf } from '../../project/paths';
import { addField, addItem } from '../../text/edit/edits';
import { quote } from '../../text/wording';
import { titleOf } from '../reference/links';
import { fileRule, unsafeFix } from '../rule';

const OFTEN_APPLIED_BY_HAND = ['Secret', 'PersistentVolumeClaim', 'ClusterRole'];

export const unlistedFile = fileRule({
  id: 'kustomize/unlisted-file',
  severity: 'warning',
  summary: 'A manifest lies beside a kustomization, but nothing lists it.',
  why: 'Kustomize builds only what is listed, so the objects are not deployed with the rest. That is a hint, or a warning if a listed object needs one of them. A file that the kustomization mentions in a comment is taken to be left out on purpose.',
  fixes: 'unsafe',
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
    const objects = kustomization === undefined ? [] : db.get(writtenResources, file);
    if (kustomization === undefined || objects.length === 0 || fileUsageOf(db, file) !== 'loose') return;
    const [plan, name] = [db.get(planOf, kustomization), baseName(file)];
    if (!plan || plan.isRough) return;
    const resources = plan.root.field('resources');
    const need = firstNeed(db, kustomization, file);
    const consequence = need
      ? ` ${titleOf(need.referrer)} needs its ${need.link.kind}. ${consequenceOf(need.link)}`
      : '';
    report(
      (need?.target ?? objects[0]!).location,
      `No kustomization lists ${quote(name)}, so Kustomize does not deploy it.${consequence}`,
      {
        severity: need ? 'warning' : 'hint',
        related: [
          { at: resources ?? plan.root, message: 'The kustomization of this folder' },
          ...(need ? [{ at: need.link.node, message: 'The reference' }] : []),
        ],
        fix: unsafeFix(
          'Add it to "resources"',
          resources ? addItem(resources, name) : addField(plan.root, 'resources', [name]),
        ),
      },
    );
  },
});

interface Need {
  readonly referrer: Resource;
  readonly link: Link;
  readonly target: Resource;
}

/** A reference from the folder's listed files that nothing but this file answers. */
function firstNeed(db: Database, kustomization: string, file: string): Need | undefined {
  for (const id of deploymentsUsing(db, kustomization)) {
    const scope = new BuildScope(db, id);
    for (const referrer of resourcesOfBuild(db, buildIn(id))) {
      if (folderOf(referrer.file) !== folderOf(file)) continue;
      for (const link of referencesJudgedBy(referrer)) {
        const [target, ...others] =
          link.optional || OFTEN_APPLIED_BY_HAND.includes(link.kind) ? [] : scope.find(link).resources;
        if (target?.file === file && others.length === 0) return { referrer, link, target };
      }
    }
  }
  return undefined;
}
