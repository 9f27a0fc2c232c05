// The release of a copy of Kubespray in the workspace.
import type { Database } from '../../project/database';
import { fileContent, folderEntries } from '../../project/files';
import { pathInRoot } from '../../project/folders';
import { defineQuery, sameData } from '../../project/query';
import { allKnownNames, knownReleases } from './catalog/catalog';
import { extractFacts } from './catalog/extract';
import { kubernetesVersionsOf, type Facts, type Release, type Variable } from './catalog/release';

/** Every tag has over 1,300. With fewer than this, the checkout is a sparse one. */
const MIN_NAMES = 500;

type Entry = readonly [name: string, variable: Variable];

/** One release, read from the contents; or, where there are none, the tags whose galaxy.yml says the same. */
export const releasesOfCheckout = defineQuery('releases of a checkout', (db, folder: string): readonly Release[] => {
  const reader = {
    read: (path: string) => db.get(fileContent, path),
    list: (path: string) => db.get(folderEntries, path),
  };
  const facts = extractFacts(reader, folder, allKnownNames());
  const seen = [...facts.variables].filter(
    ([, { origin, shapes, checksums }]) => origin === 'default' || shapes || checksums,
  );
  if (seen.length === 0) return knownReleases().filter((release) => hasSameGalaxyVersion(release, facts));
  const nearest = mostAlike(facts, seen);
  const place = placeOfCheckout(db, folder);
  const label = place ? `The Kubespray checkout in ${place}` : 'This Kubespray checkout';
  const whole = seen.length >= MIN_NAMES ? facts : filledIn(facts, seen, nearest);
  return [{ ...whole, version: nearest.version, label }];
});

/** For messages. Empty if the checkout holds the whole workspace. */
export function placeOfCheckout(db: Database, folder: string): string {
  const place = pathInRoot(db, folder);
  return place.startsWith('..') ? '' : place;
}

const hasSameGalaxyVersion = (a: Facts, b: Facts) =>
  a.galaxyVersion !== undefined && a.galaxyVersion === b.galaxyVersion;

/** What a sparse checkout leaves out is taken from the tag that it is most like; its checksums only if galaxy.yml agrees. */
function filledIn(facts: Facts, seen: readonly Entry[], nearest: Release): Facts {
  const isSameTag = nearest.galaxyVersion === facts.galaxyVersion;
  const variables = new Map(facts.variables);
  for (const [name, variable] of nearest.variables)
    variables.set(name, isSameTag ? variable : { ...variable, checksums: undefined });
  for (const [name, variable] of seen) variables.set(name, { ...variables.get(name), ...variable });
  return { ...facts, variables, buildsClusterGroup: facts.buildsClusterGroup || nearest.buildsClusterGroup };
}

/** galaxy.yml only breaks ties, as it runs ahead of the tags and at times behind them. */
function mostAlike(facts: Facts, seen: readonly Entry[]): Release {
  const known = knownReleases();
  const versions = kubernetesVersionsOf(facts);
  const claimed = known.findLastIndex((release) => hasSameGalaxyVersion(release, facts));
  const scores = known.map((release, index) => {
    const agrees = ([name, variable]: Entry) => {
      const other = release.variables.get(name);
      return variable.origin === 'default'
        ? other?.origin === 'default' && sameData(other.default, variable.default)
        : sameData(other?.shapes, variable.shapes);
    };
    const shared = kubernetesVersionsOf(release).filter((version) => versions.includes(version)).length;
    return seen.filter(agrees).length + shared - (claimed < 0 ? 0 : Math.abs(index - claimed) / known.length);
  });
  return known[scores.lastIndexOf(Math.max(...scores))]!;
}
