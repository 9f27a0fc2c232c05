// Objects that are defined again in what deploys together.
import type { Database } from '../project/database';
import { baseName, folderOf, relativePath } from '../project/paths';
import { rootOf } from '../project/files';
import { defineQuery } from '../project/query';
import { resourcesInFolder } from './loose-scope';
import type { Resource } from './resource';
import type { Scope } from './scope';
import { nameKey } from './scope-keys';

/** Folders whose files are applied one at a time. */
const SHOWCASE = /(^|[/_-])(examples?|samples?|demos?|tests?|testdata|e2e|fixtures?|docs?|tutorials?|snippets|patch(es)?|templates)($|[/_-])/i;
/** Words by which a file's name marks it as one of several choices. */
const VARIANTS = new Set([
  'dev', 'development', 'stage', 'staging', 'prod', 'production', 'qa', 'uat', 'test', 'local', 'blue', 'green', 'canary', 'ha',
  'aws', 'azure', 'gcp', 'gke', 'eks', 'aks', 'openshift', 'minikube', 'kind', 'with', 'without', 'no', 'patch', 'example', 'sample', 'template', 'update',
]);
const LEFTOVER = /^(copy|old|new|bak|orig|legacy)$/;
/** Words that the files of different objects have in common. */
const KIND_WORD = /^(deploy(ment)?|statefulset|cronjob|service|svc|ingress|config(map)?|cm|secret|rbac|hpa|pvc)s?$/;

/** The object that an earlier document of the same file, folder or closed scope defines under the same identity. */
export function earlierDefinition(db: Database, resource: Resource, scope: Scope): Resource | undefined {
  const { kind, name } = resource;
  if (kind === undefined || name === undefined || scope.isLive) return undefined;
  if (scope.name === undefined) return db.get(repeatedInFolder, folderOf(resource.file)).get(resource);
  const { resources, isDistant } = scope.nearest(nameKey(kind, name), (other) => identityOf(other) === identityOf(resource));
  return !isDistant && resources.indexOf(resource) > 0 ? resources[0] : undefined;
}

const repeatedInFolder = defineQuery('objects defined twice in a folder', (db, folder: string) => {
  const definitions = new Map<string, Resource[]>();
  const repeated: Resource[][] = [];
  for (const resource of resourcesInFolder(db, folder)) {
    const identity = identityOf(resource);
    if (identity === undefined) continue;
    const others = definitions.get(identity);
    if (!others) definitions.set(identity, [resource]);
    else if (others.push(resource) === 2) repeated.push(others);
  }
  const earlier = new Map<Resource, Resource>();
  const acrossFiles = repeated.filter((group) => group[0]!.file !== group.at(-1)!.file);
  // One clash is an accident. Several show a folder of alternatives, of which one is applied at a time.
  const [first, second, third] = acrossFiles.length === 1 ? acrossFiles[0]! : [];
  if (first && second && !third && !SHOWCASE.test(relativePath(rootOf(db, first.file), folder)) && !areVariants(first.file, second.file)) earlier.set(second, first);
  for (const group of repeated) {
    for (const [index, resource] of group.entries()) if (group[index - 1]?.file === resource.file) earlier.set(resource, group[index - 1]!);
  }
  return earlier;
}, (a, b) => a.size === b.size && [...a].every(([later, earlier]) => b.get(later) === earlier));

function identityOf({ group, kind, name, namespace = '', root, isUnreadable }: Resource): string | undefined {
  if (name === undefined || isUnreadable || (namespace === '' && root.at('metadata', 'namespace')?.isUnknown)) return undefined;
  return `${group} ${kind} ${namespace} ${name}`;
}

/** Files that are named alike, such as `db.yaml` and `db-tls.yaml`, offer a choice. */
function areVariants(a: string, b: string): boolean {
  const wordsOf = (path: string) => baseName(path).toLowerCase().replace(/^\d+|\.\w+$/g, '').split(/[-_. ]/);
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  const shared = ours.filter((word) => theirs.includes(word));
  const distinct = [...ours, ...theirs].filter((word) => !shared.includes(word));
  if (distinct.some((word) => LEFTOVER.test(word))) return false;
  return distinct.length === 0 || distinct.some((word) => VARIANTS.has(word) || /^v?\d+$/.test(word)) || shared.some((word) => !KIND_WORD.test(word));
}
