import { OLD_GROUP_NAMES, ROLE_GROUPS } from '../../ansible/kubespray/cluster';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { nearMiss } from '../../ansible/near-miss';
import { isMadeByPlay, treeBelow } from '../../ansible/usage';
import { ansibleYaml, hasVarsExtension, type VarsEntry } from '../../ansible/vars-files';
import { baseName } from '../../project/paths';
import { quote } from '../../text/wording';
import { inventoryRule, type InventoryContext } from './inventory-rule';

const MOST_SUGGESTIONS = 50;

export const varsForNothing = inventoryRule({
  id: 'ansible/vars-for-nothing',
  severity: 'warning',
  summary: 'A file in group_vars or host_vars is named after a group or host that the inventory does not have.',
  why: 'Ansible never opens the file and says nothing, so the defaults apply. This happens when a group is renamed and its folder is not.',
  needsIndex: true,
  example: {
    files: {
      'inventory.ini': '[webservers]\nweb1\n',
      'group_vars/web-servers.yml': '«http_port»: 8080\n',
    },
  },
  check(context) {
    const { db, inventory } = context;
    const { folder, folderTree, groupVars, hostVars, isComplete } = inventory;
    if (!isComplete) return;
    const strayGroups = [...groupVars].filter(([name]) => !folderTree.groups.has(name));
    const strayHosts = [...hostVars].filter(([name]) => !folderTree.hosts.has(name) && !/^(localhost|127\.0\.0\.1)$/.test(name));
    if (strayGroups.length + strayHosts.length === 0) return;
    const below = db.get(treeBelow, folder);
    // Kubespray's plays make these groups, and its sample has files for them whether or not they are used.
    const kubesprays = db.get(kubesprayTarget, inventory) ? [...ROLE_GROUPS, ...OLD_GROUP_NAMES.values()] : [];
    const groups = strayGroups.filter(([name]) => !kubesprays.includes(name) && !below.groups.has(name) && !isMadeByPlay(db, name));
    reportStrays(context, 'group', groups, [...new Set([...folderTree.groups.keys(), ...kubesprays])]);
    reportStrays(
      context,
      'host',
      strayHosts.filter(([name]) => !below.hosts.has(name)),
      [...folderTree.hosts.keys()],
    );
  },
});

function reportStrays(
  { db, inventory, report }: InventoryContext,
  owner: 'group' | 'host',
  strays: readonly [string, VarsEntry][],
  names: readonly string[],
): void {
  const others = owner === 'group' ? inventory.folderTree.hosts : inventory.folderTree.groups;
  for (const [index, [name, { path, files }]] of strays.entries()) {
    const stem = name.replace(/\.(ini|conf|cfg|vars|toml|yam|ymal|yalm|YML|YAML)$/, '');
    const meant = index < MOST_SUGGESTIONS ? meantBy(stem, names) : undefined;
    const advice = others.has(name)
      ? ` That is a ${owner === 'group' ? 'host, whose variables go in host_vars' : 'group, whose variables go in group_vars'}.`
      : meant === undefined
        ? ''
        : ` Did you mean ${quote(meant)}${stem === name ? '' : ', with the extension .yml'}?`;
    for (const file of files.filter(
      (each) => hasVarsExtension(each) || (each === path && meant !== undefined && !/\.(bak|orig|old|j2|example)$/.test(each)),
    )) {
      const { root } = db.get(ansibleYaml, file);
      if (root) report(root, `The inventory has no ${owner} ${quote(name)}, so Ansible never reads ${owner}_vars/${baseName(path)}.${advice}`);
    }
  }
}

function meantBy(name: string, names: readonly string[]): string | undefined {
  const shortOrLong = (other: string) =>
    other.startsWith(`${name}.`) || (/\..+\./.test(name) && !/\.ya?ml\./.test(name) && name.startsWith(`${other}.`));
  return (
    [name, OLD_GROUP_NAMES.get(name)].find((each) => each !== undefined && names.includes(each)) ?? nearMiss(name, names) ?? names.find(shortOrLong)
  );
}
