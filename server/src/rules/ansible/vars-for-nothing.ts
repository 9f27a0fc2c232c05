import { extensionOf } from '../../ansible/folders';
import type { Inventory } from '../../ansible/inventory/inventory';
import { hasVarsExtension, MISTAKEN_EXTENSION, type Owner, type VarsEntry } from '../../ansible/inventory/vars-files';
import type { Read } from '../../ansible/jinja/reads';
import { OLD_GROUP_NAMES, ROLE_GROUPS } from '../../ansible/kubespray/cluster';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { nearMiss } from '../../ansible/near-miss';
import { allPlayRuns } from '../../ansible/playbooks/playbook-run';
import type { Definition } from '../../ansible/readers/mentions';
import { projectOf } from '../../ansible/readers/project';
import { isLoadedByPlay, isMadeByPlay, treeBelow } from '../../ansible/readers/usage';
import { ansibleYaml } from '../../ansible/yaml';
import type { Database } from '../../project/database';
import { baseName } from '../../project/paths';
import type { Field, Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { rememberEach } from '../../util/memo';
import { inventoryRule, type InventoryContext } from './inventory-rule';

const MAX_SUGGESTIONS = 50;
/** A group's header or a host's line, in INI or YAML, with nothing but variables after the name. */
const COMMENTED_NAME = /^[ \t]*[#;]+[ \t]*\[?([\w.-]+)(?=\]|:\w*\]|:?[ \t]*$|[ \t]+\w+=)/gm;

/** Vars files whose group or host does not exist. */
interface Orphan {
  readonly owner: Owner;
  readonly name: string;
  readonly entry: VarsEntry;
}

export const varsForNothing = inventoryRule({
  id: 'ansible/vars-for-nothing',
  severity: 'warning',
  summary: 'A file in group_vars or host_vars is named after a group or host that the inventory does not have.',
  why: 'Ansible never opens the file and says nothing, so the defaults apply. This happens when a group is renamed and its folder is not. A file that looks like an example or a leftover is only a note.',
  example: {
    files: {
      'inventory.ini': '[webservers]\nweb1\n',
      'group_vars/web-servers.yml': '«http_port»: 8080\n',
    },
  },
  check(context) {
    const { db, inventory } = context;
    if (!inventory.isComplete) return;
    const { folder, folderTree, groupVars, hostVars } = inventory;
    // Kubespray's plays make these groups, and its sample has files for them whether or not they are used.
    const madeByKubespray = db.get(kubesprayTarget, inventory) ? [...ROLE_GROUPS, ...OLD_GROUP_NAMES.values()] : [];
    const known = {
      group: new Set([...folderTree.groups.keys(), ...madeByKubespray]),
      host: new Set(folderTree.hosts.keys()),
    };
    const isExcused = ({ owner, name, entry }: Orphan) => {
      if (known[owner].has(name) || isLoadedByPlay(db, entry.path)) return true;
      const below = db.get(treeBelow, folder);
      return owner === 'group'
        ? below.groups.has(name) || isMadeByPlay(db, 'group', name)
        : below.hosts.has(name) || /^(localhost|127\.0\.0\.1)$/.test(name);
    };
    const orphans = [
      ...[...groupVars].map(([name, entry]): Orphan => ({ owner: 'group', name, entry })),
      ...[...hostVars].map(([name, entry]): Orphan => ({ owner: 'host', name, entry })),
    ].filter((orphan) => !isExcused(orphan));
    for (const [index, orphan] of orphans.entries()) {
      const meant = index < MAX_SUGGESTIONS ? meantBy(context, orphan, [...known[orphan.owner]]) : undefined;
      reportOrphan(context, orphan, meant);
    }
  },
});

function reportOrphan({ db, inventory, report }: InventoryContext, orphan: Orphan, meant: string | undefined): void {
  const { owner, name, entry } = orphan;
  const message = `The inventory has no ${owner} ${quote(name)}, so Ansible never reads ${owner}_vars/${baseName(entry.path)}.`;
  const isSetAside = meant === undefined && namesCommentedOut(inventory).has(name);
  const advice = isSetAside ? ` The ${owner} is commented out.` : adviceFor(inventory, orphan, meant);
  // A host's domain looks like an extension too, but nothing follows the name of a host that exists.
  const hasMistakenExtension = (file: string) =>
    file === entry.path && meant !== undefined && (MISTAKEN_EXTENSION.test(file) || name !== meant + extensionOf(name));
  for (const file of entry.files) {
    const root = hasVarsExtension(file) || hasMistakenExtension(file) ? db.get(ansibleYaml, file).root : undefined;
    if (!root) continue;
    const isHarmful = !isSetAside && (advice !== '' || mayBeMissed(db, inventory, orphan, root));
    report(root, message + advice, { severity: isHarmful ? 'warning' : 'info' });
  }
}

/** With no namesake in sight, it is an example, a leftover, or for a host that Packer or a play makes, unless something lacks it. */
function mayBeMissed(db: Database, inventory: Inventory, { owner, name }: Orphan, root: Node): boolean {
  const { folderTree, groupVars, hostVars } = inventory;
  if (!/^[a-z\d]/i.test(name) || /(^|[-_])(example|sample|template)s?($|[-_])/i.test(name)) return false;
  const { files, reads, definitions } = projectOf(db);
  const tasks = [...files.values()].flatMap(({ kind, mentions }) =>
    kind === 'playbook' || kind === 'tasks' ? mentions.templates : [],
  );
  if (tasks.some(({ text }) => text.includes(`'${name}'`) || text.includes(`"${name}"`))) return false;
  const [owners, entries] = owner === 'group' ? [folderTree.groups, groupVars] : [folderTree.hosts, hostVars];
  const wasRenamedTo = (other: string) => !entries.has(other) && (other.includes(name) || name.includes(other));
  if ([...owners.keys()].some((other) => other !== 'all' && wasRenamedTo(other))) return true;
  const runs = allPlayRuns(db).filter(({ hosts }) => hosts.length > 0);
  const isOwnOrDefault = ({ at: { source } }: Definition) =>
    source.file === root.source.file || source.file.includes('/defaults/');
  const isRun = ({ template }: Read) => runs.some(({ taskFiles }) => taskFiles.has(template.file));
  const isNeeded = (field: Field) =>
    definitions.get(field.name)?.every(isOwnOrDefault) && reads.get(field.name)?.some(isRun);
  return runs.length === 0 || root.fields.some(isNeeded);
}

function adviceFor({ folderTree }: Inventory, { owner, name }: Orphan, meant: string | undefined): string {
  if (owner === 'group' && folderTree.hosts.has(name)) return ' That is a host, whose variables go in host_vars.';
  if (owner === 'host' && folderTree.groups.has(name)) return ' That is a group, whose variables go in group_vars.';
  if (meant === undefined) return '';
  return ` Did you mean ${quote(meant)}${MISTAKEN_EXTENSION.test(name) ? ', with the extension .yml' : ''}?`;
}

function meantBy(context: InventoryContext, orphan: Orphan, names: readonly string[]): string | undefined {
  const name = orphan.name.replace(MISTAKEN_EXTENSION, '');
  const byAddress =
    orphan.owner === 'host' ? context.connections.find(({ address }) => address?.text === name) : undefined;
  const exact = [name, OLD_GROUP_NAMES.get(name), byAddress?.host.name].find(
    (each) => each !== undefined && names.includes(each),
  );
  const hasDomain = /\..+\./.test(name) && !/\.ya?ml\./.test(name);
  const differsInDomain = (other: string) =>
    other.startsWith(`${name}.`) || (hasDomain && name.startsWith(`${other}.`));
  return exact ?? nearMiss(name, names) ?? names.find(differsInDomain);
}

const namesCommentedOut = rememberEach(({ sources }: Inventory) => {
  const texts = sources.flatMap(({ documents }) => documents.map(({ source }) => source.text));
  return new Set(texts.flatMap((text) => [...text.matchAll(COMMENTED_NAME)].map(([, name]) => name!)));
});
