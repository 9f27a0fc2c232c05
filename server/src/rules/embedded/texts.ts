// Where manifests keep text in another language.
import { kubernetesDocuments } from '../../kubernetes/classify';
import type { Resource } from '../../kubernetes/resource';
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

const ARGO_SOURCES = ['spec.source', 'spec.sources[]'];
const HELM_VALUES: Readonly<Record<string, readonly string[]>> = {
  'argoproj.io Application': ARGO_SOURCES.map((source) => `${source}.helm.values`),
  'argoproj.io ApplicationSet': ARGO_SOURCES.map((source) => `spec.template.${source}.helm.values`),
  'helm.cattle.io HelmChart': ['spec.valuesContent'],
  'helm.cattle.io HelmChartConfig': ['spec.valuesContent'],
  'addons.cluster.x-k8s.io HelmChartProxy': ['spec.valuesTemplate'],
};
const NAMED_FILES: Readonly<Record<string, string>> = { ' ConfigMap': 'data.*', ' Secret': 'stringData.*' };
/** Keys of EKS' aws-auth and of Argo CD's settings. */
const YAML_KEYS = /^(map(Roles|Users)|(dex|oidc)\.config|resource\.(ex|in)clusions)$/;

/** The kinds of a table whose keys are a group and a kind. */
export function kindsOf(table: object): string[] {
  return [...new Set(Object.keys(table).map((key) => key.split(' ')[1]!))];
}

export function rowOf<Row>(table: Readonly<Record<string, Row>>, { group, kind }: Resource): Row | undefined {
  return table[`${group} ${kind}`];
}

export const KINDS_WITH_TEXTS = kindsOf({ ...HELM_VALUES, ...NAMED_FILES });

/** Run it through `once`. */
export function textsOf({ db, resource }: ResourceContext): EmbeddedText[] {
  if (resource.isEncrypted) return [];
  const values = rowOf(HELM_VALUES, resource);
  const paths = values ?? rowOf(NAMED_FILES, resource) ?? [];
  // What a generator read is judged in its own file.
  const nodes = [paths].flat().flatMap((path) => resource.root.select(path));
  const files = valueFilesOf(db, resource).flatMap(({ path, entry, isCertain }) =>
    fileText(db, path, 'YAML', entry, isCertain),
  );
  const strings = nodes.flatMap((node): EmbeddedText | [] => {
    const language = values ? 'YAML' : languageOf(node.name ?? '');
    if (!language || node.kind !== 'scalar' || node.traits?.derived || node.traits?.tag) return [];
    return { language, source: sourceInside(node), label: quote(node.name!), isHelmValues: values !== undefined };
  });
  return [...strings, ...files];
}

/** The files that a kustomization packs or hands to Helm. Run it through `once`. */
export function inputFilesOf({ db, file, document: { root } }: DocumentContext): EmbeddedText[] {
  const at = (...paths: string[]) => paths.flatMap((path) => root?.select(path) ?? []);
  const values = at('helmCharts[].valuesFile', 'helmCharts[].additionalValuesFiles[]');
  return [...values, ...at('configMapGenerator[].files[]', 'secretGenerator[].files[]')].flatMap((entry) => {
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
