// What a file is by its path, and its YAML documents.
import { kubectlDialect, terraformDialect } from '../text/dialects';
import type { YamlDocument } from '../text/yaml/document';
import { parseYaml } from '../text/yaml/parse';
import type { Database } from './database';
import { presentSide } from './earlier-side';
import { entryIn, textOf } from './files';
import { baseName } from './paths';
import { defineQuery, sameItems, type Query } from './query';
import { isTerraformTemplate } from './terraform';

/** `data` is YAML or JSON whose content decides; `vars` lies in group_vars or host_vars; `ini` may be an inventory. */
export type FileKind = 'data' | 'vars' | 'ini' | 'ignition' | 'helm-template' | 'pem';

const DATA_FILE =
  /\.(ya?ml|json|kubeconfig)$|(^|\/)(kubeconfig([.-][^/]*)?(?<!\.(ts|[mc]?js|go|py|rs|rb|java|sh|ps1|tf|nix|md|adoc|html|png|svg))|Kustomization|\.kube\/config|(admin|super-admin|kubelet)\.conf|kubernetes\/(scheduler|controller-manager)\.conf)$/i;
const VARS_FILE = /\/(group|host)_vars\/([^/]+\/)*[^/.][^/]*(?<!~)$/;
const INI_FILE = /\.ini$|\/(hosts|inventory)$|\/inventor(y|ies)\/([^/]+\/)?[^/.]+$/i;

/** By name alone, to decide whether a file is worth reading. */
export function kindByName(path: string): FileKind | undefined {
  if (path.includes('_vars/') && VARS_FILE.test(path)) return 'vars';
  if (path.endsWith('.yaml')) return path.endsWith('/pnpm-lock.yaml') ? undefined : 'data';
  if (DATA_FILE.test(path))
    return /^(package(-lock)?|[jt]sconfig.*|composer)\.json$/.test(baseName(path)) ? undefined : 'data';
  if (path.endsWith('.ign')) return 'ignition';
  if (path.endsWith('.tpl')) return 'helm-template';
  return INI_FILE.test(path) ? 'ini' : undefined;
}

/** A file of no known name is here because it was opened, named or referred to, so its content decides. */
export function fileKind(db: Database, path: string): FileKind {
  if (chartOfTemplate(db, path) !== undefined) return 'helm-template';
  return kindByName(path) ?? (isPemName(path) || /^\s*-----BEGIN /.test(textOf(db, path) ?? '') ? 'pem' : 'data');
}

export function isPemName(path: string): boolean {
  return /\.(crt|pem|cert?)$/.test(path);
}

/** The folder of the Helm chart whose `templates` hold this file. */
export function chartOfTemplate(db: Database, path: string): string | undefined {
  if (!path.includes('/templates/')) return undefined;
  for (let at = path.lastIndexOf('/templates/'); at > 0; at = path.lastIndexOf('/templates/', at - 1)) {
    if (entryIn(db, path.slice(0, at), 'Chart.yaml')) return path.slice(0, at);
  }
  return undefined;
}

/** A file read as kubectl reads it. A keystroke parses one document and keeps the others. */
export const yamlDocuments: Query<string, readonly YamlDocument[]> = defineQuery(
  'YAML documents',
  (db, path, previous) => {
    const text = textOf(db, path);
    const present = db.read(presentSide);
    if (present && textOf(present, path) === text) return present.get(yamlDocuments, path);
    if (text === undefined) return [];
    return parseYaml(path, text, isTerraformTemplate(db, path, text) ? terraformDialect : kubectlDialect, previous);
  },
  sameItems,
);
