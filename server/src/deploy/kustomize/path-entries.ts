// The fields of a kustomization that name files and folders.
import type { Node } from '../../text/tree';

const PATH_FIELDS = [
  'resources[]',
  'bases[]',
  'generators[]',
  'transformers[]',
  'validators[]',
  'components[]',
  'patches[]',
  'patches[].path',
  'patchesJson6902[].path',
  'patchesStrategicMerge[]',
  'configurations[]',
  'crds[]',
  'replacements[].path',
  'openapi.path',
  'helmCharts[].valuesFile',
  'helmCharts[].additionalValuesFiles[]',
];

export interface PathEntry {
  readonly entry: Node;
  /** Without the `key=` of a generator's input. */
  readonly written: string;
}

/** Some of them may hold the content in place of a path. `plugins` are the configurations that it lists. */
export function pathEntriesOf(root: Node, plugins: readonly Node[] = []): PathEntry[] {
  const entries = [
    ...selectAll([root], PATH_FIELDS),
    ...selectAll(plugins, ['path', 'paths[]', 'replacements[].path']),
  ];
  const generators = [...selectAll([root], ['configMapGenerator[]', 'secretGenerator[]']), ...plugins];
  return [
    ...entries.map((entry) => ({ entry, written: entry.text })),
    ...selectAll(generators, ['files[]', 'envs[]', 'env']).map((entry) => ({
      entry,
      written: entry.text.slice(entry.text.indexOf('=') + 1),
    })),
  ];
}

function selectAll(holders: readonly Node[], paths: readonly string[]): Node[] {
  return holders.flatMap((holder) => paths.flatMap((path) => holder.select(path)));
}
