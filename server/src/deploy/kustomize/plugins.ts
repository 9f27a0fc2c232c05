// `generators` and `transformers`. Kustomize's built-in ones are followed; any other would be a program to run.
import { yamlDocuments } from '../../project/documents';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { isSound } from '../../text/yaml/document';
import { itemsAt, textAt } from '../trees';
import type { Build, Workbench } from './builder';
import { inflateChart } from './charts';
import { readSpec, specsFor } from './field-specs';
import { generate } from './generators';
import { setImage } from './images';
import { isInline } from './kustomization';
import { applyLegacyPatch, applyPatchEntry, inlineDocuments } from './patches';
import { applyReplacements } from './replacements';
import { addAffix, addPairs, setNamespace, setReplicas } from './transformers';

/** `buildOf` gives what a folder of plugin configurations builds. */
export function runPlugins(
  bench: Workbench,
  field: 'generators' | 'transformers',
  buildOf: (entry: Node, file: string) => Build | undefined,
): void {
  for (const entry of itemsAt(bench.plan.root, field)) {
    const giveUp = () => (field === 'transformers' ? bench.doubt() : bench.skip(entry));
    const configurations = configurationsAt(bench, entry, buildOf);
    if (!configurations) giveUp();
    for (const configuration of configurations ?? []) {
      if (textAt(configuration, 'apiVersion') === 'builtin' && runBuiltIn(bench, configuration)) continue;
      const consequence =
        field === 'transformers'
          ? 'the objects are checked only for unknown fields and wrong types'
          : 'its objects are unknown';
      bench.report({
        kind: 'not built',
        at: entry,
        message: `Kubeproof does not run the plugin ${quote(textAt(configuration, 'kind'))}, so ${consequence}.`,
      });
      giveUp();
    }
  }
}

function configurationsAt(
  bench: Workbench,
  entry: Node,
  buildOf: (entry: Node, file: string) => Build | undefined,
): Node[] | undefined {
  const found = isInline(entry) ? undefined : bench.follow(entry, 'either');
  if (found?.is === 'kustomization') {
    const build = buildOf(entry, found.path);
    return build?.isIncomplete === false ? build.objects.map(({ root }) => root) : undefined;
  }
  const documents = !found
    ? inlineDocuments(entry)
    : found.is === 'file'
      ? bench.db.get(yamlDocuments, found.path)
      : undefined;
  return documents?.every(isSound) ? documents.flatMap(({ root }) => root ?? []) : undefined;
}

function runBuiltIn(bench: Workbench, plugin: Node): boolean {
  const specs = itemsAt(plugin, 'fieldSpecs').map(readSpec);
  const each = (path: string, run: (node: Node) => void) => plugin.select(path).forEach(run);
  const kind = textAt(plugin, 'kind');
  switch (kind) {
    case 'ConfigMapGenerator':
    case 'SecretGenerator':
      generate(bench, kind === 'SecretGenerator' ? 'Secret' : 'ConfigMap', plugin);
      return true;
    case 'HelmChartInflationGenerator':
      inflateChart(bench, plugin);
      return true;
    case 'PatchTransformer':
    case 'PatchJson6902Transformer':
      applyPatchEntry(bench, plugin);
      return true;
    case 'PatchStrategicMergeTransformer':
      for (const path of ['paths[]', 'patches']) each(path, (entry) => applyLegacyPatch(bench, entry));
      return true;
    case 'NamespaceTransformer':
      each('metadata.namespace', (namespace) => setNamespace(bench, namespace, specs, plugin));
      return true;
    case 'PrefixTransformer':
    case 'SuffixTransformer':
    case 'PrefixSuffixTransformer':
      each('prefix', (prefix) => addAffix(bench, 'prefixes', prefix, specs));
      each('suffix', (suffix) => addAffix(bench, 'suffixes', suffix, specs));
      return true;
    case 'LabelTransformer':
    case 'AnnotationsTransformer':
      addPairs(bench, plugin.get('labels') ?? plugin.get('annotations'), specs);
      return true;
    case 'ImageTagTransformer':
      each('imageTag', (image) => setImage(bench, image, specs));
      return true;
    case 'ReplicaCountTransformer':
      each('replica', (replica) => setReplicas(bench, replica, specs.length > 0 ? specs : specsFor('replicas', [])));
      return true;
    case 'ReplacementTransformer':
      applyReplacements(bench, itemsAt(plugin, 'replacements'));
      return true;
    default:
      return false;
  }
}
