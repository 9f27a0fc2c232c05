// Which Kubespray releases an inventory is judged for.
import type { Database } from '../../project/database';
import { pathInRoot } from '../../project/folders';
import { defineQuery, sameItems } from '../../project/query';
import { settingsFor } from '../../project/settings';
import { compareVersions } from '../../values/versions';
import { inventoriesOf, varsFilesOf, type Inventory } from '../inventory/inventory';
import { knownReleases } from './catalog/catalog';
import { kubernetesVersionsOf, type Release } from './catalog/release';
import { placeOfCheckout, releasesOfCheckout } from './checkout';
import { clusterOf } from './cluster';
import { judgeHosts } from './host-view';
import { pinsFor, type Pin } from './pins';
import { isForKubespray } from './recognition';

export interface Target {
  /** Oldest first. A finding must hold in all of them. None, if the named release is older than the catalog. */
  readonly releases: readonly Release[];
  /** `named`: a setting, checkout or pin tells. `nearest`: it tells a release that we do not know. `inferred`: nothing tells. */
  readonly basis: 'named' | 'nearest' | 'inferred';
  /** Ends a sentence such as "2.27.0, from …". */
  readonly reason: string;
  /** A release branch, which may have gained patch versions and variables since its last tag. */
  readonly isBranch?: boolean;
}

/** Undefined for an inventory that is not Kubespray's. */
export const kubesprayTarget = defineQuery<Inventory, Target | undefined>(
  'Kubespray release of an inventory',
  (db, inventory) => {
    const file = inventory.sources[0]?.path ?? varsFilesOf(inventory)[0];
    if (file === undefined) return undefined;
    const given = settingsFor(db, file).kubesprayVersion;
    const pins = given === undefined ? pinsFor(db, inventory.folder) : [];
    if (!isForKubespray(db, inventory, given !== undefined || pins.length > 0)) return undefined;
    return given === undefined ? (pinned(db, pins) ?? inferred(db, inventory)) : named([given], 'the settings');
  },
  (a, b) =>
    a?.reason === b?.reason &&
    a?.basis === b?.basis &&
    a?.isBranch === b?.isBranch &&
    sameItems(a?.releases ?? [], b?.releases ?? []),
);

export const newestRelease = (db: Database, inventory: Inventory): Release | undefined =>
  db.get(kubesprayTarget, inventory)?.releases.at(-1);

export const isInKubesprayInventory = (db: Database, file: string): boolean =>
  inventoriesOf(db, file).some((inventory) => db.get(kubesprayTarget, inventory));

function pinned(db: Database, pins: readonly Pin[]): Target | undefined {
  const [first] = pins;
  if (!first) return undefined;
  if (first.kind !== 'checkout') {
    const versions = pins.flatMap(({ version }) => version ?? []);
    const isBranch = pins.some((pin) => pin.isBranch);
    return versions.length > 0 ? { ...named(versions, pathInRoot(db, first.path)), isBranch } : undefined;
  }
  const releases = pins
    .flatMap(({ path }) => db.get(releasesOfCheckout, path))
    .sort((a, b) => compareVersions(a.version, b.version));
  const place = placeOfCheckout(db, first.path);
  const reason = place ? `the checkout in ${place}` : 'the checkout';
  return releases.length > 0 ? { releases, basis: 'named', reason } : undefined;
}

/** `2.27` stands for each of its patch tags. */
function named(versions: readonly string[], reason: string): Target {
  const known = knownReleases();
  const tagsOf = (version: string) => known.filter((release) => `${release.version}.`.startsWith(`${version}.`));
  const unknown = versions.find((version) => tagsOf(version).length === 0);
  const tags = new Set(versions.flatMap(tagsOf));
  if (unknown === undefined) return { releases: known.filter((release) => tags.has(release)), basis: 'named', reason };
  const releases = known.filter(({ version }) => compareVersions(version, unknown) < 0).slice(-1);
  return { releases, basis: 'nearest', reason: `${reason}, naming the unknown release ${unknown}` };
}

function inferred(db: Database, inventory: Inventory): Target {
  const known = knownReleases();
  const settings = judgeHosts(clusterOf(db, inventory, true), known.at(-1)!, (host) =>
    host.isIn('k8s_cluster') ? [host.get('kube_version')] : [],
  );
  const versions = [...new Set(settings.flatMap(({ node }) => node?.string ?? []))];
  const fitting = known.filter((release) =>
    versions.every((version) => kubernetesVersionsOf(release).includes(version)),
  );
  return versions.length > 0 && fitting.length > 0
    ? { releases: fitting, basis: 'inferred', reason: 'kube_version' }
    : { releases: known, basis: 'inferred', reason: 'no sign of the release' };
}
