// What each kind of deployer deploys, and what a root begins with.
import { writtenResources, type Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { kindByName } from '../../project/documents';
import { rootOf } from '../../project/files';
import { rootAround } from '../../project/folders';
import { isWithin } from '../../project/paths';
import { defineQuery } from '../../project/query';
import type { Field } from '../../text/tree';
import { editDistance } from '../../util/similar';
import { contentOfApplication } from '../argo/application';
import { applicationsOfSet } from '../argo/application-set';
import { NO_CONTENT, unknownContent, withParts, type Content } from '../content';
import { isApplication, isFluxKustomization, isHelmRelease } from '../deployers';
import { contentOfKustomization } from '../flux/kustomization';
import { contentOfHelmRelease } from '../helm/release/objects';
import { isComponent, isKustomizationFile, kustomizationIn, planOf } from '../kustomize/kustomization';
import { isListed } from '../kustomize/usage';
import { committedBelow } from '../sources/files';
import { foldersOf, pathsIn } from '../sources/locate';

/** The fields of a `spec` that decide what is deployed, and where to. */
const DECIDING_FIELDS = [
  'path',
  'sourceRef',
  'components',
  'source',
  'sources',
  'project',
  'destination',
  'generators',
  'template',
];

export const contentOfDeployer = defineQuery('content of a deployer', (db, deployer: Resource): Content => {
  if (isHelmRelease(deployer)) return contentOfHelmRelease(db, deployer);
  const slip = deployer.root.get('spec')?.fields.find(isMisspeltDecidingField);
  // One slip must neither deploy the whole repository nor make what was meant count as switched off.
  if (slip) return unknownContent(slip, 'what a misspelt field means', rootOf(db, deployer.file));
  if (isFluxKustomization(deployer)) return contentOfKustomization(db, deployer);
  if (isApplication(deployer)) return contentOfApplication(db, deployer);
  return { ...NO_CONTENT, unknowns: db.get(applicationsOfSet, deployer).unknowns };
});

function isMisspeltDecidingField({ name }: Field): boolean {
  const isNear = (other: string) => editDistance(name.toLowerCase(), other.toLowerCase(), 1) <= 1;
  return !DECIDING_FIELDS.includes(name) && DECIDING_FIELDS.some(isNear);
}

/** A kustomization, or the manifests of a folder. For Flux, also those below it, unless its own Kustomizations deploy them. */
export function contentOfEntry(db: Database, entry: string): Content {
  if (isKustomizationFile(entry)) return withParts({ home: entry });
  const objectsIn = (path: string) =>
    kindByName(path) === 'data' && !isListed(db, path) ? db.get(writtenResources, path) : [];
  const own = committedBelow(db, entry, () => false).flatMap(({ path, isFolder }) => (isFolder ? [] : objectsIn(path)));
  const deployers = own.filter(isFluxKustomization);
  const targets = deployers.flatMap(({ root }) => foldersOf(db, pathsIn(db, root)));
  const goesDown =
    deployers.length > 0 && entry !== rootAround(db, entry) && !targets.some((target) => isWithin(entry, target));
  const entries = committedBelow(db, entry, (folder) => goesDown && !db.get(kustomizationIn, folder));
  const parts = entries.flatMap(({ path, isFolder }) => {
    if (!isFolder) return objectsIn(path).length > 0 ? { home: path } : [];
    const home = goesDown ? db.get(kustomizationIn, path) : undefined;
    const plan = home === undefined || isListed(db, home) ? undefined : db.get(planOf, home);
    return plan && !isComponent(plan) ? { home: plan.file } : [];
  });
  return { ...NO_CONTENT, parts };
}
