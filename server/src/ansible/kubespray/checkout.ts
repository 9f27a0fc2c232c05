// The release of a copy of Kubespray in the workspace.
import { fileContent, folderEntries, rootOf } from '../../project/files';
import { relativePath } from '../../project/paths';
import { defineQuery, sameData } from '../../project/query';
import { allKnownNames, knownReleases } from './catalog/catalog';
import { extractFacts } from './catalog/extract';
import { kubernetesVersionsOf, type Facts, type Release, type Variable } from './catalog/release';

/** Every tag has over 1,300. With fewer than this, the checkout is a sparse one. */
const FEWEST_NAMES = 500;

type Entry = readonly [name: string, variable: Variable];

/** One release, read from the contents; or, where there are none, the tags whose galaxy.yml says the same. */
export const releasesOfCheckout = defineQuery('releases of a checkout', (db, folder: string): readonly Release[] => {
  const reader = {
    read: (path: string) => db.get(fileContent, path),
    list: (path: string) => db.get(folderEntries, path),
  };
  const facts = extractFacts(reader, folder, allKnownNames());
  const seen = [...facts.variables].filter(
    ([, variable]) =>
      variable.origin === 'default' || variable.shapes !== undefined || variable.checksums !== undefined,
  );
  if (seen.length === 0)
    return knownReleases().filter(
      ({ galaxyVersion }) => galaxyVersion !== undefined && galaxyVersion === facts.galaxyVersion,
    );
  const nearest = mostAlike(facts, seen);
  const place = relativePath(rootOf(db, folder), folder);
  const label =
    place === '' || place.startsWith('..') ? 'This Kubespray checkout' : `The Kubespray checkout in ${place}`;
  return [
    { ...(seen.length >= FEWEST_NAMES ? facts : filledIn(facts, seen, nearest)), version: nearest.version, label },
  ];
});

/** What a sparse checkout leaves out is taken from the tag that it is most like; its checksums only if galaxy.yml agrees. */
function filledIn(facts: Facts, seen: readonly Entry[], nearest: Release): Facts {
  const isSameTag = nearest.galaxyVersion === facts.galaxyVersion;
  const borrowed = new Map(
    [...nearest.variables].map(([name, variable]): Entry => [
      name,
      isSameTag ? variable : { ...variable, checksums: undefined },
    ]),
  );
  const variables = new Map([
    ...facts.variables,
    ...borrowed,
    ...seen.map(([name, variable]): Entry => [name, { ...borrowed.get(name), ...variable }]),
  ]);
  return { ...facts, variables, buildsClusterGroup: facts.buildsClusterGroup || nearest.buildsClusterGroup };
}

/** galaxy.yml only breaks ties, as it runs ahead of the tags and at times behind them. */
function mostAlike(facts: Facts, seen: readonly Entry[]): Release {
  const known = knownReleases();
  const versions = kubernetesVersionsOf(facts);
  const claimed = known.findLastIndex(
    ({ galaxyVersion }) => galaxyVersion !== undefined && galaxyVersion === facts.galaxyVersion,
  );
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
