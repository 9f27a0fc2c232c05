// Where manifests keep text in another language.
import { kubernetesDocuments } from '../../kubernetes/classify';
import { byGroupAndKind, referringKinds, selectAll } from '../../kubernetes/references/rows';
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import { baseName, folderOf, joinPath } from '../../project/paths';
import { kubectlDialect } from '../../text/dialects';
import { Source } from '../../text/source';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { sourceInside } from '../../text/yaml/embedded';
import type { DocumentContext, ResourceContext } from '../rule';
import { valueFilesOf } from './value-files';

type Language = 'YAML' | 'JSON' | 'TOML';

export interface EmbeddedText {
  readonly language: Language;
  readonly source: Source;
  /** How a message names it. */
  readonly label: string;
  /** Helm reads it. Otherwise only its name says what it is, and its program may be lenient. */
  readonly isHelmValues: boolean;
  /** For a file, the entry that lists it. */
  readonly entry?: Node;
}

/** Where a text is no Helm values, its key tells its language. */
const TEXTS = [
  { from: 'argoproj.io/Application', at: 'spec.{source,sources[]}.helm.values', isHelmValues: true },
  { from: 'argoproj.io/ApplicationSet', at: 'spec.template.spec.{source,sources[]}.helm.values', isHelmValues: true },
  { from: 'helm.cattle.io/HelmChart{,Config}', at: 'spec.valuesContent', isHelmValues: true },
  { from: 'addons.cluster.x-k8s.io/HelmChartProxy', at: 'spec.valuesTemplate', isHelmValues: true },
  { from: 'ConfigMap', at: 'data.*' },
  { from: 'Secret', at: 'stringData.*' },
];
const placesOf = byGroupAndKind(TEXTS);
/** Keys of EKS' aws-auth and of Argo CD's settings. */
const YAML_KEYS = /^(map(Roles|Users)|(dex|oidc)\.config|resource\.(ex|in)clusions)$/;

export const KINDS_WITH_TEXTS = referringKinds(TEXTS);

/** Run it through `once`. */
export function textsOf({ db, resource }: ResourceContext): EmbeddedText[] {
  if (resource.isEncrypted) return [];
  const { at, isHelmValues = false } = placesOf(resource)[0] ?? {};
  const files = valueFilesOf(db, resource).flatMap(({ path, entry, isCertain }) =>
    fileText(db, path, 'YAML', entry, isCertain),
  );
  const strings = selectAll(resource.root, at).flatMap((node): EmbeddedText | [] => {
    const language = isHelmValues ? 'YAML' : languageOf(node.name ?? '');
    // What a generator read is judged in its own file.
    if (!language || node.kind !== 'scalar' || node.traits?.derived || node.traits?.tag) return [];
    return { language, source: sourceInside(node), label: quote(node.name!), isHelmValues };
  });
  return [...strings, ...files];
}

/** The files that a kustomization packs or hands to Helm. Run it through `once`. */
export function inputFilesOf({ db, file, document: { root } }: DocumentContext): EmbeddedText[] {
  if (!root) return [];
  const values = selectAll(root, 'helmCharts[].{valuesFile,additionalValuesFiles[]}');
  return [...values, ...selectAll(root, '{configMap,secret}Generator[].files[]')].flatMap((entry) => {
    const [key = '', name = key] = entry.string?.split('=') ?? [];
    const isHelmValues = values.includes(entry);
    const language = isHelmValues ? 'YAML' : languageOf(key);
    return language ? fileText(db, joinPath(folderOf(file), name), language, entry, isHelmValues) : [];
  });
}

function fileText(db: Database, path: string, language: Language, entry: Node, isHelmValues: boolean): EmbeddedText[] {
  const text = textOf(db, path);
  // A manifest is checked by itself.
  if (!text || kubernetesDocuments(db, path).length > 0) return [];
  return [
    { language, source: new Source(path, text, kubectlDialect), label: quote(baseName(path)), isHelmValues, entry },
  ];
}

function languageOf(name: string): Language | undefined {
  if (/\.ya?ml$/.test(name) || YAML_KEYS.test(name)) return 'YAML';
  if (name.endsWith('.json')) return 'JSON';
  return name.endsWith('.toml') ? 'TOML' : undefined;
}
