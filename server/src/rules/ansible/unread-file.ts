import type { Inventory } from '../../ansible/inventory';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { ansibleYaml } from '../../ansible/vars-files';
import type { Database } from '../../project/database';
import { foldersUpToRoot, textOf } from '../../project/files';
import { baseName, joinPath, relativePath } from '../../project/paths';
import { literalDialect } from '../../text/dialects';
import { Source } from '../../text/source';
import { firstLineOf, inventoryRule } from './inventory-rule';

/** Any other extension, such as .bak or .example, is taken to be deliberate. */
const MEANT_TO_BE_READ = /\/[^./]+\.(ini|conf|cfg|config|vars|toml|txt|yam|ym|ymal|yalm|yaml|yml)$/i;

export const unreadFile = inventoryRule({
  id: 'ansible/unread-file',
  severity: 'warning',
  summary: 'Ansible passes over a file of the inventory without a word.',
  why: [
    'Of `NAME`, `NAME.yml`, `NAME.yaml` and `NAME.json` only the first is read, so a folder hides a file of the same name.',
    'Within a folder, any other extension is skipped. Given a whole folder as the inventory, ansible-core 2.16 and 2.17 also skip `*.ini`.',
  ].join(' '),
  example: {
    files: {
      'group_vars/all/main.yml': 'ntp_enabled: true\n',
      'group_vars/all.yml': '«dns_servers»: [10.0.0.2]\n',
    },
  },
  check({ db, inventory, report }) {
    for (const { path, hidden, skipped, files } of [...inventory.groupVars.values(), ...inventory.hostVars.values()]) {
      const winner = relativePath(inventory.folder, path) + (files.includes(path) ? '' : '/');
      for (const file of hidden) {
        const { root, isEncrypted } = db.get(ansibleYaml, file);
        const at = isEncrypted ? new Source(file, '', literalDialect).span(0, 1) : root;
        if (at) report(at, `Ansible never reads this file, because ${winner} hides it. Move its variables there.`);
      }
      for (const file of skipped.filter((each) => MEANT_TO_BE_READ.test(each))) {
        const { root } = db.get(ansibleYaml, file);
        if (root?.fields.every(({ name }) => /^[a-z_][a-z\d_]*$/.test(name)))
          report(root, 'Ansible skips this file for its extension. It reads only .yml, .yaml, .json and files with none.');
      }
    }
    const skippedSources = inventory.sources.filter(
      ({ path, declared }) => path.endsWith('.ini') && declared.groups.some(({ hosts }) => hosts.length > 0),
    );
    const isOnlySource = skippedSources.length > 0 && inventory.sources.every(({ path }) => path.endsWith('.ini'));
    if (!isOnlySource || !isGivenAsFolder(db, inventory)) return;
    for (const { path, documents } of skippedSources) {
      const message = `ansible.cfg names this folder as the inventory, and ansible-core 2.16 and 2.17 then skip ${baseName(path)} for its extension. Name the file there.`;
      report(documents[0]!.root?.items[0]?.key ?? firstLineOf(documents[0]!), message, {
        severity: db.get(kubesprayTarget, inventory) ? 'warning' : 'info',
      });
    }
  },
});

function isGivenAsFolder(db: Database, { folder }: Inventory): boolean {
  return foldersUpToRoot(db, `${folder}/ansible.cfg`).some((above) => {
    const text = textOf(db, `${above}/ansible.cfg`) ?? '';
    const setting = (name: string) =>
      new RegExp(`^${name}[ \t]*[=:](.*)`, 'm')
        .exec(text)?.[1]
        ?.split(',')
        .map((part) => part.trim());
    const skipsIni = setting('(?:inventory_)?ignore_extensions')?.includes('.ini') ?? true;
    return skipsIni && setting('inventory')?.some((path) => joinPath(above, path) === folder) === true;
  });
}
