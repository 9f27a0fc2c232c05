// Whether an inventory is Kubespray's, and which releases it is judged for.
import type { Database } from '../../project/database';
import { rootOf, textOf } from '../../project/files';
import { folderOf, isWithin, relativePath } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import { settingsFor } from '../../project/settings';
import { compareVersions } from '../../values/versions';
import { varsFilesOf, type Inventory } from '../inventory/inventory';
import { writtenVariables } from '../variables/precedence';
import { ansibleYaml } from '../inventory/vars-files';
import { knownReleases, releasesWith } from './catalog/catalog';
import { filesOfKind } from '../readers/project';
import { ownersReads } from '../readers/usage';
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

/** Every installer sets up the kubelet, or a distribution that has it built in. */
const NODE_AGENT = /kubelet|kubeadm|k3s|k0s|rke2|microk8s/i;
/** A group that is named after a distribution with an installer of its own. */
const DISTRIBUTION = /(^|[_-])(k3s|k0s|rke2?|microk8s|talos)($|[_-])/;
const TELLING_GROUP = /^(kube[-_]node|k8s[-_]cluster|kube-master|calico[-_]rr)$/;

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
  // A file is broken for as long as someone is typing a name into it.
  const documents = [...inventory.sources, ...varsFilesOf(inventory).map((path) => db.get(ansibleYaml, path))].flatMap(
    (file) => file.documents,
  );
  const keysOfBroken = documents.flatMap(({ source, problems }) =>
    problems.length > 0 ? (source.text.match(/(?<=^ {0,8})\w+(?=:)/gm) ?? []) : [],
  );
  const groups = new Set([...inventory.tree.groups.keys(), ...inventory.groupVars.keys(), ...keysOfBroken]);
  const names = new Set([...db.get(writtenVariables, inventory).map(({ name }) => name), ...keysOfBroken]);
  const announced = isAnnounced();
  const hasPlaybookBeside = () => filesOfKind(db, 'playbook').some((path) => folderOf(path) === inventory.folder);
  const groupSigns =
    [...groups].filter((name) => TELLING_GROUP.test(name)).length +
    (groups.has('kube_control_plane') ? (!groups.has('etcd') && hasPlaybookBeside() ? 1 : 2) : 0);
  if (!announced && groupSigns === 0 && ![...names].some((name) => name.startsWith('kube'))) return false;
  // A name of one or two words could be anybody's.
  const known = [...names].filter(
    (name) => (name.split('_').length > 2 || name === 'kubeadm_patches') && releasesWith(name).length > 0,
  );
  const hasOwnRoles =
    !announced && ([...groups].some((name) => DISTRIBUTION.test(name)) || hasOwnInstaller(db, inventory, groups));
  const variables = hasOwnRoles ? known.filter((name) => ownersReads(db, inventory, name).length === 0) : known;
  if (hasOwnRoles && variables.length === 0) return false;
  // Vars files by themselves cannot show their groups, so they need one sign fewer.
  const needed =
    inventory.tree.hosts.size === 0 &&
    (groupSigns > 0 || announced || variables.some((name) => name.startsWith('kube')))
      ? 1
      : 2;
  return groupSigns + variables.length + Number(announced) >= needed || variables.includes('kubeadm_patches');
}

/** Whether roles of the owner's set up the nodes themselves, and no playbook names Kubespray. */
function hasOwnInstaller(db: Database, { folder }: Inventory, groups: ReadonlySet<string>): boolean {
  const textsOf = (kind: 'playbook' | 'tasks') =>
    filesOfKind(db, kind).flatMap((path) => (isWithin(rootOf(db, folder), path) ? (textOf(db, path) ?? []) : []));
  const playbooks = textsOf('playbook');
  const runsRoles = (text: string) =>
    /\broles?:/.test(text) && text.match(/(?<=\bhosts:.*)[\w-]+/g)?.some((name) => groups.has(name));
  return (
    playbooks.some(runsRoles) &&
    !playbooks.some((text) => /kubespray/i.test(text)) &&
    textsOf('tasks').some((text) => NODE_AGENT.test(text))
  );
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
