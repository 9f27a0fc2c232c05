// The fields of a kustomization, as Kustomize 5 decodes them.
import { onFirstUse } from '../../libraries';
import { memberSchema, type Schema } from '../../schema/schema';
import { Node } from '../../text/tree';
import { changeChildren } from './trees';

const string: Schema = { type: 'string' };
const boolean: Schema = { type: 'boolean' };
const integer: Schema = { type: 'integer' };
const list = (items: Schema): Schema => ({ type: 'array', items });
const mapOf = (values: Schema): Schema => ({ type: 'object', values });
const all = (schema: Schema, names: string) => Object.fromEntries(names.split(' ').map((name) => [name, schema]));
const object = (...parts: Record<string, Schema>[]): Schema => ({ type: 'object', fields: Object.assign({}, ...parts) as Record<string, Schema> });

export const kustomizationSchema = onFirstUse((): Schema => {
  const [strings, pairs] = [list(string), mapOf(string)];
  const identity = all(string, 'group version kind name namespace');
  const selector = object(identity, all(string, 'labelSelector annotationSelector'));
  const patches = list(object(all(string, 'path patch'), { target: selector, options: mapOf(boolean) }));
  const images = list(object(all(string, 'name newName newTag tagSuffix digest')));
  const options = object(all(pairs, 'labels annotations'), all(boolean, 'disableNameSuffixHash immutable'));
  const generator = { ...all(string, 'name namespace behavior env'), ...all(strings, 'literals files envs'), options };
  const fieldOptions = object(all(string, 'delimiter encoding'), { index: integer, create: boolean });
  const replacement = object(all(string, 'path sourceValue'), {
    source: object(identity, { fieldPath: string, options: fieldOptions }),
    targets: list(object({ select: selector, reject: list(selector), fieldPaths: strings, options: fieldOptions })),
  });
  const fieldSpec = object(all(string, 'group version kind path'), { create: boolean });
  const chart = object(
    all(string, 'name version repo releaseName namespace valuesFile valuesMerge nameTemplate kubeVersion'),
    all(boolean, 'includeCRDs skipHooks skipTests debug devel'),
    all(strings, 'additionalValuesFiles apiVersions'),
    { valuesInline: { type: 'object' } },
  );
  return object(
    all(string, 'apiVersion kind namePrefix nameSuffix namespace'),
    all(strings, 'resources components bases crds configurations generators transformers validators buildMetadata patchesStrategicMerge'),
    all(pairs, 'commonLabels commonAnnotations openapi'),
    all(patches, 'patches patchesJson6902'),
    all(images, 'images imageTags'),
    {
      metadata: object(all(string, 'name namespace'), all(pairs, 'labels annotations')),
      labels: list(object({ pairs, fields: list(fieldSpec) }, all(boolean, 'includeSelectors includeTemplates includeVolumeClaimTemplates'))),
      replacements: list(replacement),
      replicas: list(object({ name: string, count: integer })),
      vars: list(object({ name: string, objref: object(identity, { apiVersion: string }), fieldref: object({ fieldPath: string }) })),
      sortOptions: object({ order: string, legacySortOptions: object(all(strings, 'orderFirst orderLast')) }),
      configMapGenerator: list(object(generator)),
      secretGenerator: list(object(generator, { type: string })),
      generatorOptions: options,
      helmGlobals: object(all(string, 'chartHome configHome')),
      helmCharts: list(chart),
      helmChartInflationGenerator: list({ type: 'object' }),
    },
  );
});

/** Go's decoder takes a key in any letter case, and real kustomizations rely on that (`fieldpath`). */
export function withProperKeys(node: Node, schema: Schema | undefined): Node {
  if (!schema) return node;
  return changeChildren(node, (child) => {
    const { name } = child;
    if (name === undefined) return withProperKeys(child, schema.items);
    const proper = memberSchema(schema, name) ? name : (Object.keys(schema.fields ?? {}).find((key) => key.toLowerCase() === name.toLowerCase()) ?? name);
    const result = withProperKeys(child, memberSchema(schema, proper));
    return proper === name ? result : Object.assign(new Node(result.kind, result.style, result.source, result.start, result.end), result, { name: proper });
  });
}
