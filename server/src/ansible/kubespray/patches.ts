// Turns the patch files that Kubespray copied up to 2.26 into entries of the list that it takes from 2.27.
import type { Database } from '../../project/database';
import { folderEntries, textOf } from '../../project/files';
import { joinPath } from '../../project/paths';
import { ansibleDialect } from '../../text/ansible-dialect';
import type { Data } from '../../text/edit/render';
import type { Node } from '../../text/tree';
import { parseYaml } from '../../text/yaml/parse';

export const PATCH_TARGETS = [
  'kube-apiserver',
  'kube-controller-manager',
  'kube-scheduler',
  'etcd',
  'kubeletconfiguration',
  'corednsdeployment',
];
export const PATCH_TYPES = ['strategic', 'merge', 'json'];

const PATCH_FILE = new RegExp(String.raw`^(${PATCH_TARGETS.join('|')})[^+]*?(?:\+(\w+))?\.(?:yaml|json)$`);

/** In the order in which kubeadm applies them. Undefined if the folder or one of its patches cannot be read for sure. */
export function inlinedPatches(db: Database, inventoryFolder: string, sourceDir: Node | undefined): Data[] | undefined {
  const below = /^\{\{\s*inventory_dir\s*\}\}([^{]*)$/.exec(sourceDir?.text ?? '')?.[1];
  const folder = below === undefined ? undefined : joinPath(inventoryFolder, `.${below}`);
  const entries = folder === undefined ? undefined : db.get(folderEntries, folder);
  if (!entries) return undefined;
  const patches: Data[] = [];
  for (const { name } of entries) {
    const [, target, type] = PATCH_FILE.exec(name) ?? [];
    if (target === undefined) continue;
    const text = textOf(db, `${folder}/${name}`);
    // The files were copied as they are; inlined, Jinja would read them, and anchors could clash.
    if (text === undefined || /\{[{%#]|\s[&*]\w/.test(text) || !PATCH_TYPES.includes(type ?? 'strategic'))
      return undefined;
    for (const { root, problems } of parseYaml(name, text, ansibleDialect)) {
      if (problems.length > 0) return undefined;
      if (root) patches.push({ target, type, patch: root.style === 'block' ? root : (root.toJSON() as Data) });
    }
  }
  return patches;
}
