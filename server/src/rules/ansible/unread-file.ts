import { configsAround, type AnsibleConfig } from '../../ansible/inventory/config';
import { MISTAKEN_EXTENSION, varsEntries, type VarsEntry } from '../../ansible/inventory/vars-files';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { isLoadedByPlay } from '../../ansible/readers/usage';
import { ansibleYaml } from '../../ansible/yaml';
import { baseName, relativePath } from '../../project/paths';
import { literalDialect } from '../../text/dialects';
import { Source } from '../../text/source';
import { quote } from '../../text/wording';
import { firstLineOf, inventoryRule, type InventoryContext } from './inventory-rule';
import { entriesIn } from '../../project/folders';

const MISSPELT_FOLDER = /^(group|host)s?[-_.]?vars?$/i;

export const unreadFile = inventoryRule({
  id: 'ansible/unread-file',
  severity: 'warning',
  summary: 'Ansible passes over a file of the inventory without a word.',
  why: [
    'Of `NAME`, `NAME.yml`, `NAME.yaml` and `NAME.json` only the first is read, so a folder hides a file of the same name.',
    'Within a folder, any other extension is skipped, and so is a folder such as `group_var`.',
    'Given a whole folder as the inventory, ansible-core 2.16 and 2.17 also skip `*.ini`.',
  ].join(' '),
  example: {
    files: {
      'group_vars/all/main.yml': 'ntp_enabled: true\n',
      'group_vars/all.yml': '«dns_servers»: [10.0.0.2]\n',
    },
  },
  check(context) {
    const { groupVars, hostVars } = context.inventory;
    for (const entry of [...groupVars.values(), ...hostVars.values()]) {
      reportHiddenFiles(context, entry);
      reportSkippedFiles(context, entry);
    }
    reportMisspeltFolders(context);
    reportSkippedIniFiles(context);
  },
});

function reportHiddenFiles({ db, inventory, report }: InventoryContext, { path, files, hidden }: VarsEntry): void {
  const winner = relativePath(inventory.folder, path) + (files.includes(path) ? '' : '/');
  for (const file of hidden) {
    const { root, isEncrypted } = db.get(ansibleYaml, file);
    const at = isEncrypted ? new Source(file, '', literalDialect).span(0, 1) : root;
    if (at) report(at, `Ansible never reads this file, because ${winner} hides it. Move its variables there.`);
  }
}

function reportSkippedFiles({ db, report }: InventoryContext, { skipped }: VarsEntry): void {
  for (const file of skipped.filter((each) => /\/[^./]+$/.test(each.replace(MISTAKEN_EXTENSION, '')))) {
    const { root } = db.get(ansibleYaml, file);
    const holdsVariables = root?.fields.every(({ name }) => /^[a-z_][a-z\d_]*$/.test(name));
    if (holdsVariables)
      report(root!, 'Ansible skips this file for its extension. It reads only .yml, .yaml, .json and files with none.');
  }
}

function reportMisspeltFolders({ db, inventory, report }: InventoryContext): void {
  for (const { name, isFolder } of entriesIn(db, inventory.folder)) {
    const owner = isFolder ? MISSPELT_FOLDER.exec(name)?.[1]?.toLowerCase() : undefined;
    if (owner === undefined || name === `${owner}_vars`) continue;
    const message = `Ansible never reads this file, because its folder is named ${quote(name)} and not ${owner}_vars.`;
    const entries = [...db.get(varsEntries, `${inventory.folder}/${name}`).values()];
    for (const file of entries.flatMap(({ path, files }) => (isLoadedByPlay(db, path) ? [] : files))) {
      const { root } = db.get(ansibleYaml, file);
      if (root) report(root, message);
    }
  }
}

function reportSkippedIniFiles({ db, inventory, report }: InventoryContext): void {
  const { folder, sources } = inventory;
  const skipsFolder = (config: AnsibleConfig) => config.skipsIniFiles && config.inventoryPaths.includes(folder);
  if (!sources.every(({ path }) => path.endsWith('.ini')) || !configsAround(db, folder).some(skipsFolder)) return;
  for (const { path, documents, groups } of sources) {
    if (!groups.some(({ hosts }) => hosts.length > 0)) continue;
    const at = documents[0]!.root?.items[0]?.key ?? firstLineOf(documents[0]!);
    const effect = `ansible-core 2.16 and 2.17 then skip ${baseName(path)} for its extension`;
    report(at, `ansible.cfg names this folder as the inventory, and ${effect}. Name the file there.`, {
      // Only Kubespray is known to need those releases of Ansible.
      severity: db.get(kubesprayTarget, inventory) ? 'warning' : 'info',
    });
  }
}
