// Objects that are defined again in what deploys together.
import type { Database } from '../../project/database';
import { yamlDocuments } from '../../project/documents';
import { rootOf } from '../../project/files';
import { baseName, folderOf, relativePath } from '../../project/paths';
import { defineQuery, sameData } from '../../project/query';
import { podLabelsOf } from '../../kubernetes/workloads/pods';
import type { Resource } from '../../kubernetes/resource';
import type { Scope } from '../../kubernetes/scope/scope';
import { nameKey } from '../../kubernetes/scope/keys';
import { groupBy } from '../../util/grouping';
import { resourcesInFolder } from './loose-scope';

/** Folders whose files are applied one at a time. */
const SHOWCASE =
  /(^|[/_-])(examples?|samples?|demos?|tests?|testdata|e2e|fixtures?|docs?|tutorials?|snippets|patch(es)?|templates)($|[/_-])/i;
/** Words by which a file's name marks it as one of several choices. */
const VARIANT_WORDS = {
  environment: /^(dev(elopment)?|stage|staging|prod(uction)?|qa|uat|test|local)$/,
  rollout: /^(blue|green|canary|update|patch|v?\d+)$/,
  platform: /^(aws|azure|gcp|gke|eks|aks|openshift|minikube|kind)$/,
  option: /^(with|without|no|ha)$/,
  model: /^(example|sample|template)$/,
};
const isVariantWord = (word: string) => Object.values(VARIANT_WORDS).some((words) => words.test(word));
/** Words that mark a forgotten copy, which is applied along with its original. */
const LEFTOVER = /^(copy|old|new|bak|orig|legacy)$/;
/** Words that the files of different objects have in common. */
const KIND_WORD = /^(deploy(ment)?|statefulset|cronjob|service|svc|ingress|config(map)?|cm|secret|rbac|hpa|pvc)s?$/;

/** The object that an earlier document of the same file, folder or closed scope defines under the same identity. */
export function earlierDefinition(db: Database, resource: Resource, scope: Scope): Resource | undefined {
  const { kind, name } = resource;
  if (kind === undefined || name === undefined || scope.isLive) return undefined;
  if (scope.name === undefined) return db.get(repeatedInFolder, folderOf(resource.file)).get(resource);
  const { resources, isDistant } = scope.nearest(
    nameKey(kind, name),
    (other) => identityOf(other) === identityOf(resource),
  );
  // The files beside a root's deployers may be alternatives, as loose files may.
  if (
    resources.length > 1 &&
    scope.clusterId !== undefined &&
    resource.home === resource.file &&
    scope.deployers().length === 0
  )
    return repeatedAmong(db, scope.companions()).get(resource);
  const appliedTogether = resources.filter((other) => hookOf(other) === hookOf(resource));
  return !isDistant && appliedTogether.indexOf(resource) > 0 ? appliedTogether[0] : undefined;
}

/** Helm applies a hook apart from the release, and charts repeat there what the hook needs. */
function hookOf(resource: Resource): string | undefined {
  return resource.annotation('helm.sh/hook')?.text;
}

/** From each repeated object to the one before it. */
const repeatedInFolder = defineQuery<string, ReadonlyMap<Resource, Resource>>(
  'objects defined twice in a folder',
  (db, folder) => repeatedAmong(db, resourcesInFolder(db, folder)),
  (a, b) => a.size === b.size && [...a].every(([later, earlier]) => b.get(later) === earlier),
);

function repeatedAmong(db: Database, resources: readonly Resource[]): Map<Resource, Resource> {
  const groups = namesakesAmong(resources);
  return new Map([...clashAcrossFiles(db, groups), ...groups.flatMap((group) => clashesWithinFiles(db, group))]);
}

type Clash = readonly [later: Resource, earlier: Resource];

/** The groups of two or more objects with one identity, each in the order of the files. */
function namesakesAmong(resources: readonly Resource[]): Resource[][] {
  const groups = groupBy(resources, identityOf);
  groups.delete(undefined);
  return [...groups.values()].filter(({ length }) => length > 1);
}

/** One clash is an accident. Several show a folder of alternatives, of which one is applied at a time. */
function clashAcrossFiles(db: Database, groups: readonly Resource[][]): Clash[] {
  const spanning = groups.filter((group) => group[0]!.file !== group.at(-1)!.file);
  if (spanning.length !== 1 || spanning[0]!.length !== 2) return [];
  const [first, second] = spanning[0] as [Resource, Resource];
  const isShowcase = SHOWCASE.test(relativePath(rootOf(db, first.file), folderOf(first.file)));
  return isShowcase || areVariants(first, second) ? [] : [[second, first]];
}

/** Template logic between the documents of a file may choose one of them. */
function clashesWithinFiles(db: Database, group: readonly Resource[]): Clash[] {
  const hasLogic = (file: string) => db.get(yamlDocuments, file).some(({ isTemplate }) => isTemplate);
  const neighbours = group.slice(1).map((later, index): Clash => [later, group[index]!]);
  return neighbours.filter(([later, earlier]) => later.file === earlier.file && !hasLogic(later.file));
}

function identityOf({ group, kind, name, namespace = '', root, isUnreadable }: Resource): string | undefined {
  if (name === undefined || isUnreadable || (namespace === '' && root.at('metadata', 'namespace')?.isUnknown))
    return undefined;
  return `${group} ${kind} ${namespace} ${name}`;
}

/** Files that are named alike, such as `db.yaml` and `db-tls.yaml`, offer a choice; but not between different pods. */
function areVariants(a: Resource, b: Resource): boolean {
  const wordsOf = ({ file }: Resource) =>
    baseName(file)
      .toLowerCase()
      .replace(/^\d+|\.\w+$/g, '')
      .split(/[-_. ]/);
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  const shared = ours.filter((word) => theirs.includes(word));
  const distinct = [...ours, ...theirs].filter((word) => !shared.includes(word));
  if (distinct.some((word) => LEFTOVER.test(word))) return false;
  if (distinct.length === 0 || distinct.some(isVariantWord)) return true;
  const isOneLonger = shared.length === Math.min(ours.length, theirs.length);
  return shared.some((word) => !KIND_WORD.test(word)) && (isOneLonger || sameData(podLabelsOf(a), podLabelsOf(b)));
}
