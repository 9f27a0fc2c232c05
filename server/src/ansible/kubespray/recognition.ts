// Tells Kubespray's inventories from those of other installers, which use the same group names.
import type { Database } from '../../project/database';
import { rootOf, textOf } from '../../project/files';
import { folderOf, isWithin } from '../../project/paths';
import { documentsOf, type Inventory } from '../inventory/inventory';
import { filesOfKind } from '../readers/project';
import { projectReads } from '../readers/usage';
import { writtenVariables } from '../variables/precedence';
import { releasesWith } from './catalog/catalog';

/** Every installer sets up the kubelet, or a distribution that has it built in. */
const NODE_AGENT = /kubelet|kubeadm|k3s|k0s|rke2|microk8s/i;
/** A group that is named after a distribution with an installer of its own. */
const DISTRIBUTION = /(^|[_-])(k3s|k0s|rke2?|microk8s|talos)($|[_-])/;
const TYPICAL_GROUP = /^(kube[-_]node|k8s[-_]cluster|kube-master|calico[-_]rr)$/;

/** It takes two signs: typical groups, Kubespray's variables, or a release that a setting or a pin names. */
export function isForKubespray(db: Database, inventory: Inventory, hasNamedRelease: boolean): boolean {
  // A file is broken for as long as someone is typing a name into it.
  const keysOfBroken = documentsOf(db, inventory).flatMap(({ source, problems }) =>
    problems.length > 0 ? (source.text.match(/(?<=^ {0,8})\w+(?=:)/gm) ?? []) : [],
  );
  const groups = new Set([...inventory.tree.groups.keys(), ...inventory.groupVars.keys(), ...keysOfBroken]);
  const names = [...new Set([...db.get(writtenVariables, inventory).map(({ name }) => name), ...keysOfBroken])];
  const signs = groupSigns(db, inventory, groups) + Number(hasNamedRelease);
  const isAboutKubernetes = (variables: string[]) => signs > 0 || variables.some((name) => name.startsWith('kube'));
  if (!isAboutKubernetes(names)) return false;
  // A name of one or two words could be anybody's.
  const known = names.filter(
    (name) => (name.split('_').length > 2 || name === 'kubeadm_patches') && releasesWith(name).length > 0,
  );
  const hasOwnRoles =
    !hasNamedRelease && ([...groups].some((name) => DISTRIBUTION.test(name)) || hasOwnInstaller(db, inventory, groups));
  const variables = hasOwnRoles ? known.filter((name) => projectReads(db, inventory, name).length === 0) : known;
  if (hasOwnRoles && variables.length === 0) return false;
  // Vars files by themselves cannot show their groups, so they need one sign fewer.
  const needed = inventory.tree.hosts.size === 0 && isAboutKubernetes(variables) ? 1 : 2;
  return signs + variables.length >= needed || variables.includes('kubeadm_patches');
}

/** `kube_control_plane` counts twice, unless it stands without `etcd` beside a playbook of the project's own. */
function groupSigns(db: Database, { folder }: Inventory, groups: ReadonlySet<string>): number {
  const typical = [...groups].filter((name) => TYPICAL_GROUP.test(name)).length;
  if (!groups.has('kube_control_plane')) return typical;
  const isDoubtful = !groups.has('etcd') && filesOfKind(db, 'playbook').some((path) => folderOf(path) === folder);
  return typical + (isDoubtful ? 1 : 2);
}

/** Whether the project's roles set up the nodes themselves, and no playbook names Kubespray. */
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
