// A copy of Kubespray in the workspace: a clone, a submodule or an installed collection.
import type { Database } from '../../project/database';
import { entryIn, fileContent, folderEntries, foldersUpToRoot, rootOf, textOf } from '../../project/files';
import { relativePath } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { allKnownNames, knownReleases } from './catalog';
import { extractFacts } from './extract';
import { kubernetesVersionsOf, type Facts, type Release, type Variable } from './release';

const OWN_FOLDERS = /^(roles|playbooks|extra_playbooks|tests|test-infra|contrib|docs|scripts|library|plugins|meta|\.github|\.gitlab-ci)\//;
/** Every tag has over 1,300. With fewer than this, the checkout is a sparse one. */
const FEWEST_DEFAULTS = 500;

export const isCheckout = defineQuery('is a Kubespray checkout', (db, folder: string): boolean => {
  const roles = entryIn(db, folder, 'roles') ? db.get(folderEntries, `${folder}/roles`) : undefined;
  if (roles?.some(({ name }) => /^kubespray[-_]defaults$/.test(name))) return true;
  const galaxy = entryIn(db, folder, 'galaxy.yml') ? (textOf(db, `${folder}/galaxy.yml`) ?? '') : '';
  return /^namespace: *["']?kubernetes_sigs\b/m.test(galaxy) && /^name: *["']?kubespray\b/m.test(galaxy);
});

/** Whether a file is part of Kubespray itself, and not an inventory that someone keeps in the checkout. */
export function isKubespraysOwn(db: Database, path: string): boolean {
  return foldersUpToRoot(db, path).some((folder) => OWN_FOLDERS.test(path.slice(folder.length + 1)) && db.get(isCheckout, folder));
}

/** One release, read from the contents; or, where there are none, the tags whose galaxy.yml says the same. */
export const releasesOfCheckout = defineQuery('releases of a checkout', (db, folder: string): readonly Release[] => {
  const reader = { read: (path: string) => db.get(fileContent, path), list: (path: string) => db.get(folderEntries, path) };
  const facts = extractFacts(reader, folder, allKnownNames());
  const defaults = [...facts.variables].filter(([, { origin }]) => origin === 'default');
  if (defaults.length === 0) return knownReleases().filter(({ galaxyVersion }) => galaxyVersion !== undefined && galaxyVersion === facts.galaxyVersion);
  const nearest = mostAlike(facts, defaults);
  const place = relativePath(rootOf(db, folder), folder);
  const label = place === '' || place.startsWith('..') ? 'This Kubespray checkout' : `The Kubespray checkout in ${place}`;
  if (defaults.length >= FEWEST_DEFAULTS) return [{ ...facts, version: nearest.version, label }];
  const seen = [...facts.variables].filter(([name, { origin }]) => origin === 'default' || !nearest.variables.has(name));
  const variables = new Map([...nearest.variables, ...seen.map(([name, variable]) => [name, { ...nearest.variables.get(name), ...variable }] as const)]);
  return [{ ...nearest, variables, label, buildsClusterGroup: facts.buildsClusterGroup || nearest.buildsClusterGroup }];
});

/** galaxy.yml only breaks ties, as it runs ahead of the tags and at times behind them. */
function mostAlike(facts: Facts, defaults: readonly (readonly [string, Variable])[]): Release {
  const versions = kubernetesVersionsOf(facts);
  const likeness = (release: Release) => {
    const agrees = ([name, variable]: readonly [string, Variable]) => {
      const other = release.variables.get(name);
      return other?.origin === 'default' && JSON.stringify(other.default) === JSON.stringify(variable.default);
    };
    const shared = kubernetesVersionsOf(release).filter((version) => versions.includes(version)).length;
    return defaults.filter(agrees).length + shared + (release.galaxyVersion === facts.galaxyVersion ? 0.5 : 0);
  };
  const scores = knownReleases().map(likeness);
  return knownReleases()[scores.lastIndexOf(Math.max(...scores))]!;
}
