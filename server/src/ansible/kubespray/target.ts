// Whether an inventory is Kubespray's, and which releases it is judged for.
import type { Database } from '../../project/database';
import { rootOf } from '../../project/files';
import { relativePath } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import { settingsFor } from '../../project/settings';
import { compareVersions } from '../../values/versions';
import { varsFilesOf, type Inventory } from '../inventory/inventory';
import { writtenVariables } from '../variables/precedence';
import { ansibleYaml } from '../inventory/vars-files';
import { knownReleases } from './catalog/catalog';
import { releasesOfCheckout } from './checkout';
import { clusterOf } from './cluster';
import { judgeHosts } from './host-view';
import { pinsFor } from './pins';
import { kubernetesVersionsOf, type Release } from './catalog/release';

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

const TELLING_GROUP = /^(kube[-_]node|k8s[-_]cluster|kube-master|calico[-_]rr)$/;
const TELLING_VARIABLES = new Set([
  'kubeadm_patches',
  'kube_network_plugin',
  'kube_pods_subnet',
  'kube_service_addresses',
  'kube_network_node_prefix',
  'etcd_deployment_type',
  'kube_proxy_strict_arp',
  'enable_nodelocaldns',
  'supplementary_addresses_in_ssl_keys',
  'containerd_registries_mirrors',
  'containerd_insecure_registries',
  'loadbalancer_apiserver',
  'resolvconf_mode',
  'container_manager',
]);

export const kubesprayTarget = defineQuery<Inventory, Target | undefined>(
  'Kubespray release of an inventory',
  (db, inventory) => {
    const file = inventory.sources[0]?.path ?? varsFilesOf(inventory)[0];
    if (file === undefined) return undefined;
    const given = settingsFor(db, file).kubesprayVersion;
    if (!isKubesprays(db, inventory, () => given !== undefined || pinsFor(db, inventory.folder).length > 0))
      return undefined;
    return given === undefined
      ? (pinned(db, inventory.folder) ?? inferred(db, inventory))
      : named([given], 'the settings');
  },
  (a, b) =>
    a === b ||
    (a !== undefined &&
      b !== undefined &&
      a.reason === b.reason &&
      a.basis === b.basis &&
      a.isBranch === b.isBranch &&
      sameItems(a.releases, b.releases)),
);

/** Other projects have a `kube_node` or a `k8s_cluster` too, so it takes two signs. A setting or a pin counts as one. */
function isKubesprays(db: Database, inventory: Inventory, isAnnounced: () => boolean): boolean {
  const groups = new Set([...inventory.tree.groups.keys(), ...inventory.groupVars.keys()]);
  if (groups.has('kube_control_plane')) return true;
  // A file is broken for as long as someone is typing a name into it.
  const documents = [...inventory.sources, ...varsFilesOf(inventory).map((path) => db.get(ansibleYaml, path))].flatMap(
    (file) => file.documents,
  );
  const keysOfBroken = documents.flatMap(({ source, problems }) =>
    problems.length > 0 ? (source.text.match(/(?<=^ {0,8})\w+(?=:)/gm) ?? []) : [],
  );
  if (keysOfBroken.includes('kube_control_plane')) return true;
  const names = [...db.get(writtenVariables, inventory).map(({ name }) => name), ...keysOfBroken];
  const variables = new Set(names.filter((name) => TELLING_VARIABLES.has(name)));
  const signs = [...groups].filter((name) => TELLING_GROUP.test(name)).length + variables.size;
  // Vars files by themselves cannot show their groups, so they need one sign fewer.
  const needed = inventory.tree.hosts.size === 0 ? 1 : 2;
  return signs >= needed || variables.has('kubeadm_patches') || (signs === needed - 1 && isAnnounced());
}

function pinned(db: Database, folder: string): Target | undefined {
  const pins = pinsFor(db, folder);
  const [first] = pins;
  if (!first) return undefined;
  const place = relativePath(rootOf(db, first.path), first.path);
  if (first.kind !== 'checkout') {
    const versions = pins.flatMap(({ version }) => version ?? []);
    return versions.length > 0 ? { ...named(versions, place), isBranch: pins.some((pin) => pin.isBranch) } : undefined;
  }
  const releases = pins
    .flatMap(({ path }) => db.get(releasesOfCheckout, path))
    .sort((a, b) => compareVersions(a.version, b.version));
  return releases.length > 0
    ? {
        releases,
        basis: 'named',
        reason: place === '' || place.startsWith('..') ? 'the checkout' : `the checkout in ${place}`,
      }
    : undefined;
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
  const isTelling = versions.length > 0 && fitting.length > 0;
  return {
    releases: isTelling ? fitting : known,
    basis: 'inferred',
    reason: isTelling ? 'kube_version' : 'no sign of the release',
  };
}
