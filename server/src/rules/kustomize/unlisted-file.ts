import { fileUsageOf } from '../../deploy/file-usage';
import {
  isComponent,
  isKustomizationFile,
  kustomizationIn,
  planOf,
  reachedFrom,
  resourceEntries,
  type Plan,
} from '../../deploy/kustomize/kustomization';
import { isNamedByCommand } from '../../deploy/partial-files';
import { BuildScope } from '../../deploy/scopes/build-scope';
import { resourcesOfBuild } from '../../deploy/units/builds';
import { buildIn, deploymentsUsing, isDeployed, isUsed } from '../../deploy/units/deployments';
import { consequenceOf, referencesOf, type Link } from '../../kubernetes/references/references';
import { writtenResources, type Resource } from '../../kubernetes/resource';
import { isMissing, mayShareNamespace } from '../../kubernetes/scope/scope';
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import { baseName, folderOf, isWithin, relativePath } from '../../project/paths';
import { addField, addItem } from '../../text/edit/edits';
import { quote } from '../../text/wording';
import { titleOf } from '../reference/links';
import { fileRule, unsafeFix } from '../rule';

const OFTEN_APPLIED_BY_HAND = ['Secret', 'PersistentVolumeClaim', 'ClusterRole'];
/** People apply these once, to install Flux or to run something. */
const APPLIED_ONCE = ['Secret', 'CustomResourceDefinition', 'Job', 'Pod'];

export const unlistedFile = fileRule({
  id: 'kustomize/unlisted-file',
  severity: 'warning',
  summary: 'A manifest lies beside a kustomization, but nothing lists it.',
  why: `Kustomize builds only what is listed, so the objects are not deployed with the rest. That is a warning if a listed object needs one of them, or if Flux or Argo CD deploys the folder; otherwise a hint.
To leave a file out on purpose, mention it in a comment of the kustomization.`,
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
    const { plan, entry } = placeToList(db, file) ?? {};
    if (!plan || entry === undefined || plan.isApproximate || isUsed(db, file)) return;
    const objects = db.get(writtenResources, file);
    if (objects.length > 0 && fileUsageOf(db, file) !== 'loose') return;
    const resources = plan.root.field('resources');
    const need = firstNeed(db, plan.file, objects);
    const consequence = need
      ? ` ${titleOf(need.referrer)} needs its ${need.link.kind}. ${consequenceOf(need.link)}`
      : '';
    const at = (need?.target ?? objects[0])?.location ?? db.get(planOf, file)!.root;
    const edits = resources ? addItem(resources, entry) : addField(plan.root, 'resources', [entry]);
    report(at, `No kustomization lists ${quote(entry)}, so Kustomize does not deploy it.${consequence}`, {
      severity: need || isForgotten(db, plan, file, objects) ? 'warning' : 'hint',
      related: [
        { at: resources ?? plan.root, message: 'The kustomization that would list it' },
        ...(need ? [{ at: need.link.node, message: 'The reference' }] : []),
      ],
      fix: unsafeFix('Add it to "resources"', edits),
    });
  },
});

/** The kustomization beside a manifest; or the one a folder above, if a root deploys it and it lists others of this shape. */
function placeToList(db: Database, file: string): { plan: Plan | undefined; entry: string } | undefined {
  const folder = folderOf(file);
  const isFolder = isKustomizationFile(file);
  const [beside, above] = [db.get(kustomizationIn, folder), db.get(kustomizationIn, folderOf(folder))];
  if ((beside ?? above) === undefined || (!isFolder && db.get(writtenResources, file).length === 0)) return undefined;
  if (beside !== undefined && !isFolder) return { plan: db.get(planOf, beside), entry: baseName(file) };
  const plan = above !== undefined && isDeployed(db, above) ? db.get(planOf, above) : undefined;
  if (!plan || (isFolder && !isSelfContained(db, file)) || textOf(db, plan.file)!.includes(baseName(folder)))
    return undefined;
  const shapeOf = (path: string) => path.replace(/^(\.\/)?[^/.]+/, '').replace(/\/$/, '');
  const entry = relativePath(plan.folder, isFolder ? folder : file);
  return resourceEntries(plan).some(({ text }) => shapeOf(text) === shapeOf(entry)) ? { plan, entry } : undefined;
}

/** One that builds on other folders is an overlay of its own. */
function isSelfContained(db: Database, file: string): boolean {
  const plan = db.get(planOf, file);
  return !!plan && !isComponent(plan) && [...db.get(reachedFrom, file)].every((each) => isWithin(plan.folder, each));
}

/** Where a controller deploys from git, a file that it does not deploy has no other use. */
function isForgotten(db: Database, plan: Plan, file: string, objects: readonly Resource[]): boolean {
  const isForController = objects.some(({ group = '' }) => group.endsWith('.toolkit.fluxcd.io'));
  if (!(isForController || isDeployed(db, plan.file)) || isNamedByCommand(db, file)) return false;
  if (objects.some(({ kind = '', isUnreadable }) => isUnreadable || APPLIED_ONCE.includes(kind))) return false;
  const scopes = deploymentsUsing(db, plan.file).map((id) => new BuildScope(db, id));
  const isDeployedAnyway = ({ kind = '', name = '', group }: Resource) =>
    scopes.some((scope) => scope.clusterId !== undefined && scope.find({ kind, name, group }).resources.length > 0);
  return !objects.some(isDeployedAnyway);
}

interface Need {
  readonly referrer: Resource;
  readonly link: Link;
  readonly target: Resource;
}

/** A reference from the folder's listed files that nothing but one of these objects answers. */
function firstNeed(db: Database, kustomization: string, objects: readonly Resource[]): Need | undefined {
  for (const id of objects.length > 0 ? deploymentsUsing(db, kustomization) : []) {
    const scope = new BuildScope(db, id);
    for (const referrer of resourcesOfBuild(db, buildIn(id))) {
      if (folderOf(referrer.file) !== folderOf(kustomization)) continue;
      for (const link of referencesOf(referrer)) {
        if (link.optional || !link.row.effect || OFTEN_APPLIED_BY_HAND.includes(link.kind)) continue;
        const target = objects.find(
          (each) => each.kind === link.kind && each.name === link.name && mayShareNamespace(each, link.namespace),
        );
        const match = target && scope.find(link);
        if (match && (isMissing(match) || (match.resources.length === 1 && match.resources[0] === target)))
          return { referrer, link, target };
      }
    }
  }
  return undefined;
}
