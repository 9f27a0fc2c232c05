import type { Database } from '../project/database';
import { fileKind, yamlDocuments } from '../project/documents';
import { entryIn, textOf } from '../project/files';
import { folderOf } from '../project/paths';
import { builtInKindsNamed } from '../schema/pack';
import { remember } from '../util/memo';
import type { Field, Node } from '../text/tree';
import type { YamlDocument } from '../text/yaml/document';

/**
 * Which program reads a document. `other` is some other tool's, and gets no finding.
 * `headerless` is one that only its neighbours, or a kustomization, show to be meant for kubectl.
 */
export type DocumentRole =
  | 'manifest'
  | 'headerless'
  | 'kustomization'
  | 'kubeconfig'
  | 'install-config'
  | 'kubeadm'
  | 'k3s'
  | 'apiserver-config'
  | 'agent-config'
  | 'other';

const KUSTOMIZATION_FILE = /\/(kustomization\.ya?ml|Kustomization)$/;
const VALUES_FILE = /[/._-]values([._-][^/]*|\/[^/]*)$/;
const KUBEADM_GROUPS = /^(kubeadm\.k8s\.io|kube(let|proxy)\.config\.k8s\.io)\//;
const TRACE_OF_HEADER = /api_?version["']?\s*:|kind"?: *["']?[A-Z]|^(metadata|clusters|"?kube[a-z-]+-arg\+?"?)\s*:/im;
/** The configuration of k3s and RKE2 has no header. */
const K3S_ARGUMENTS = /^kube[a-z-]+-arg\+?$/;
/** A custom resource's group. Its versions may have any name. */
const DOTTED_GROUP = /^[a-z][a-z\d.-]{0,200}\.[a-z]{2,}\b/;
const API_VERSION = /^([a-z\d.-]+\/)?v\d+((alpha|beta)\d+)?$/i;
const CONFIG_KINDS = new Map<string, readonly [apiVersions: RegExp, role: DocumentRole]>([
  ['EncryptionConfiguration', [/^(v1$|apiserver\.(config\.)?k8s\.io\/)/, 'apiserver-config']],
  ['EncryptionConfig', [/^(v1$|apiserver\.(config\.)?k8s\.io\/)/, 'apiserver-config']],
  ['Policy', [/^audit\.k8s\.io\//, 'apiserver-config']],
  ['AgentConfig', [/^v1(alpha|beta)1$/, 'agent-config']],
]);
/** Files in the manner of manifests that are never sent to a cluster. */
const TOOL_CONFIG_GROUPS = [
  /^(skaffold|builtin|(audit|apiserver|config|pod-security\.admission\.config|[a-z]+\.config|kops)\.k8s\.io|config\.kubernetes\.io)(\/|$)/,
  /^(kind\.(x-k8s\.io|sigs\.k8s\.io)|k3d\.io|eksctl\.io|ctlptl\.dev|clusterctl\.cluster\.x-k8s\.io|k0sctl\.k0sproject\.io|kubeone\.k8c\.io)(\/|$)/,
  /^(backstage\.io|(fn\.)?kpt\.dev|tanka\.dev|score\.dev|viaduct\.ai|(kapp|kbld|vendir)\.k14s\.io|imgpkg\.carvel\.dev|openslo(\.com)?)(\/|$)/,
  /^((cli|chainsaw)\.kyverno\.io|kuttl\.dev|test\.gatekeeper\.sh|scorecard\.operatorframework\.io|meta\.pkg\.crossplane\.io)(\/|$)/,
];

/** The documents of a file that may be meant for Kubernetes' tools. Files that cannot be are not even parsed. */
export function kubernetesDocuments(db: Database, path: string): readonly YamlDocument[] {
  if (fileKind(db, path) !== 'data' || isValuesFile(db, path) || isAnsibleTemplate(path)) return [];
  const isWorthParsing = KUSTOMIZATION_FILE.test(path) || TRACE_OF_HEADER.test(textOf(db, path) ?? '');
  const documents = isWorthParsing ? db.get(yamlDocuments, path) : [];
  return imitatesManifests(documents) ? [] : documents;
}

/** Some tools have kinds of their own, perhaps a `Service` among them, and no `apiVersion` in any document. */
function imitatesManifests(documents: readonly YamlDocument[]): boolean {
  if (documents.length < 2 || documents.some(({ source }) => /api_?version/i.test(source.text))) return false;
  const kinds = documents.flatMap(({ root }) => (root?.get('metadata') && root.get('kind')?.string) || []);
  return kinds.length > 1 && kinds.some((kind) => builtInKindsNamed(kind).length === 0);
}

/** It is no YAML until a play has rendered it. */
const isAnsibleTemplate = (path: string) => path.endsWith('.j2') && path.includes('/templates/');

/** A chart's values may well have `apiVersion`, `kind` and `metadata` among their keys. */
function isValuesFile(db: Database, path: string): boolean {
  const folder = folderOf(path);
  const isChart = (candidate: string) => entryIn(db, candidate, 'Chart.yaml') !== undefined;
  if (folder.endsWith('/ci') && isChart(folderOf(folder))) return true;
  if (!path.includes('values') || !VALUES_FILE.test(path)) return false;
  return isChart(folder) || isChart(folderOf(folder)) || !/metadata["']?\s*:/.test(textOf(db, path) ?? '');
}

export function roleOf({ root, source, problems }: YamlDocument): DocumentRole {
  if (KUSTOMIZATION_FILE.test(source.file) && !root?.get('apiVersion')?.string?.includes('fluxcd.io'))
    return 'kustomization';
  const role = root ? roleOfTree(root) : 'other';
  if (role !== 'other' || problems.length === 0) return role;
  const written = (key: string) =>
    new RegExp(`^(?:${key}|[ {\t]*"${key}")\\s*:[^\\S\\r\\n]*["']?([\\w./-]+)`, 'im').exec(source.text)?.[1];
  if (/^clusters\s*:/m.test(source.text) && /^\s*-?\s*cluster\s*:\s*$/m.test(source.text)) return 'kubeconfig';
  return roleOfHeader(written('apiVersion'), written('kind'), (key) =>
    new RegExp(`^[ \t]*"?${key}"?\\s*:`, 'm').test(source.text),
  );
}

export function roleOfTree(root: Node): DocumentRole {
  // kubectl takes a kubeconfig without any header.
  if (root.field('clusters')?.items.some((entry) => entry.at('cluster', 'server'))) return 'kubeconfig';
  if (!root.field('kind') && root.fields.some(({ name }) => K3S_ARGUMENTS.test(name))) return 'k3s';
  return roleOfHeader(
    headerField(root, 'apiVersion')?.text || undefined,
    headerField(root, 'kind')?.text || undefined,
    (key) => headerField(root, key) !== undefined,
  );
}

/** A top-level field, also if it is spelt as `ApiVersion` or `api_version`. */
export function headerField(root: Node, name: string): Field | undefined {
  return root.field(name) ?? root.fields.find((field) => bareName(field.name) === bareName(name));
}

const bareName = remember((name) => name.replace(/[\s_-]/g, '').toLowerCase());

const roleOfApiVersion = remember((apiVersion): DocumentRole | 'malformed' => {
  if (apiVersion.startsWith('kustomize.config.k8s.io/')) return 'kustomization';
  if (KUBEADM_GROUPS.test(apiVersion)) return 'kubeadm';
  if (TOOL_CONFIG_GROUPS.some((groups) => groups.test(apiVersion))) return 'other';
  return API_VERSION.test(apiVersion) || DOTTED_GROUP.test(apiVersion) ? 'manifest' : 'malformed';
});

function roleOfHeader(
  apiVersion: string | undefined,
  kind: string | undefined,
  has: (key: string) => boolean,
): DocumentRole {
  const reader = kind === undefined ? undefined : CONFIG_KINDS.get(kind);
  if (reader?.[0].test(apiVersion ?? '')) return reader[1];
  const role = roleOfApiVersion(apiVersion ?? '');
  if (role === 'malformed')
    return kind !== undefined && builtInKindsNamed(kind).length > 0 && has('metadata') ? 'manifest' : 'other';
  if (role !== 'manifest') return role;
  if (apiVersion === 'v1' && (kind === 'Config' || (kind === undefined && has('clusters') && has('contexts'))))
    return 'kubeconfig';
  if (apiVersion === 'v1' && (kind ?? 'InstallConfig') === 'InstallConfig' && (has('baseDomain') || has('pullSecret')))
    return 'install-config';
  if (kind === undefined) return has('metadata') && !has('version') ? 'manifest' : 'other';
  return has('metadata') || builtInKindsNamed(kind).length > 0 || kind.endsWith('List') ? 'manifest' : 'other';
}
