// `generators` and `transformers`. Kustomize's built-in ones are followed; any other would be a program to run.
import { yamlDocuments } from '../../project/documents';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { itemsAt, soundRootsOf, textAt } from '../trees';
import type { Build, Builder } from './builder';
import { inflateChart } from './charts';
import { readSpec, specsFor } from './field-specs';
import { generate } from './generators';
import { setImage } from './images';
import { isInline } from './kustomization';
import { applyLegacyPatch, applyPatchEntry, inlineDocuments } from './patches';
import { applyReplacementEntry } from './replacements';
import { addAffix, addPairs, setNamespace, setReplicas } from './transformers';

/** What a folder of plugin configurations builds. */
type BuildOfFolder = (entry: Node, file: string) => Build | undefined;

const CONSEQUENCES = {
  generators: 'its objects are unknown',
  transformers: 'the objects are checked only for unknown fields and wrong types',
};

export function runPlugins(builder: Builder, field: keyof typeof CONSEQUENCES, buildOf: BuildOfFolder): void {
  for (const entry of itemsAt(builder.plan.root, field)) {
    const giveUp = () => (field === 'transformers' ? builder.doubt() : builder.skip(entry));
    const plugins = pluginsAt(builder, entry, buildOf);
    if (!plugins) giveUp();
    for (const plugin of plugins ?? []) {
      if (textAt(plugin, 'apiVersion') === 'builtin' && runBuiltIn(builder, plugin) !== 'unknown') continue;
      const message = `Kubeproof does not run the plugin ${quote(textAt(plugin, 'kind'))}, so ${CONSEQUENCES[field]}.`;
      builder.report('not built', entry, message);
      giveUp();
    }
  }
}

/** The configuration of each. */
function pluginsAt(builder: Builder, entry: Node, buildOf: BuildOfFolder): Node[] | undefined {
  if (isInline(entry)) return soundRootsOf(inlineDocuments(entry));
  const found = builder.follow(entry, 'either');
  if (found.is === 'file') return soundRootsOf(builder.db.get(yamlDocuments, found.path));
  const build = found.is === 'kustomization' ? buildOf(entry, found.path) : undefined;
  return build?.isIncomplete === false ? build.objects.map(({ root }) => root) : undefined;
}

function runBuiltIn(builder: Builder, plugin: Node): 'unknown' | void {
  const specs = itemsAt(plugin, 'fieldSpecs').map(readSpec);
  const each = (path: string, run: (node: Node) => void) => plugin.select(path).forEach(run);
  switch (textAt(plugin, 'kind')) {
    case 'ConfigMapGenerator':
      return generate(builder, 'ConfigMap', plugin);
    case 'SecretGenerator':
      return generate(builder, 'Secret', plugin);
    case 'HelmChartInflationGenerator':
      return inflateChart(builder, plugin);
    case 'PatchTransformer':
    case 'PatchJson6902Transformer':
      return applyPatchEntry(builder, plugin);
    case 'PatchStrategicMergeTransformer':
      each('paths[]', (entry) => applyLegacyPatch(builder, entry));
      return each('patches', (entry) => applyLegacyPatch(builder, entry));
    case 'NamespaceTransformer':
      return each('metadata.namespace', (namespace) => setNamespace(builder, namespace, specs, plugin));
    case 'PrefixTransformer':
    case 'SuffixTransformer':
    case 'PrefixSuffixTransformer':
      each('prefix', (prefix) => addAffix(builder, 'prefixes', prefix, specs));
      return each('suffix', (suffix) => addAffix(builder, 'suffixes', suffix, specs));
    case 'LabelTransformer':
    case 'AnnotationsTransformer':
      return addPairs(builder, plugin.get('labels') ?? plugin.get('annotations'), specs);
    case 'ImageTagTransformer':
      return each('imageTag', (image) => setImage(builder, image, specs));
    case 'ReplicaCountTransformer':
      return each('replica', (entry) =>
        setReplicas(builder, entry, specs.length > 0 ? specs : specsFor('replicas', [])),
      );
    case 'ReplacementTransformer':
      return each('replacements[]', (entry) => applyReplacementEntry(builder, entry));
    default:
      return 'unknown';
  }
}
