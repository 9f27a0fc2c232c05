// The fields of a kustomization, as Kustomize 5 decodes them.
import { onFirstUse } from '../../libraries';
import { all, BOOLEAN, listOf, mapOf, object, STRING } from '../../schema/compact';
import { memberSchema, type Schema } from '../../schema/schema';
import { Node } from '../../text/tree';
import { changeChildren, copyWith } from '../trees';

const INTEGER: Schema = { type: 'integer' };

export const kustomizationSchema = onFirstUse((): Schema => {
  const [strings, pairs] = [listOf(STRING), mapOf(STRING)];
  const identity = all(STRING, 'group version kind name namespace');
  const selector = object(identity, all(STRING, 'labelSelector annotationSelector'));
  const patches = listOf(object(all(STRING, 'path patch'), { target: selector, options: mapOf(BOOLEAN) }));
  const images = listOf(object(all(STRING, 'name newName newTag tagSuffix digest')));
  const options = object(all(pairs, 'labels annotations'), all(BOOLEAN, 'disableNameSuffixHash immutable'));
  const generator = { ...all(STRING, 'name namespace behavior env'), ...all(strings, 'literals files envs'), options };
  const fieldOptions = object(all(STRING, 'delimiter encoding'), { index: INTEGER, create: BOOLEAN });
  const replacement = object(all(STRING, 'path sourceValue'), {
    source: object(identity, { fieldPath: STRING, options: fieldOptions }),
    targets: listOf(object({ select: selector, reject: listOf(selector), fieldPaths: strings, options: fieldOptions })),
  });
  const fieldSpec = object(all(STRING, 'group version kind path'), { create: BOOLEAN });
  const chart = object(
    all(STRING, 'name version repo releaseName namespace valuesFile valuesMerge nameTemplate kubeVersion'),
    all(BOOLEAN, 'includeCRDs skipHooks skipTests debug devel'),
    all(strings, 'additionalValuesFiles apiVersions'),
    { valuesInline: { type: 'object' } },
  );
  return object(
    all(STRING, 'apiVersion kind namePrefix nameSuffix namespace'),
    all(
      strings,
      'resources components bases crds configurations generators transformers validators buildMetadata patchesStrategicMerge',
    ),
    all(pairs, 'commonLabels commonAnnotations openapi'),
    all(patches, 'patches patchesJson6902'),
    all(images, 'images imageTags'),
    {
      metadata: object(all(STRING, 'name namespace'), all(pairs, 'labels annotations')),
      labels: listOf(
        object(
          { pairs, fields: listOf(fieldSpec) },
          all(BOOLEAN, 'includeSelectors includeTemplates includeVolumeClaimTemplates'),
        ),
      ),
      replacements: listOf(replacement),
      replicas: listOf(object({ name: STRING, count: INTEGER })),
      vars: listOf(
        object({
          name: STRING,
          objref: object(identity, { apiVersion: STRING }),
          fieldref: object({ fieldPath: STRING }),
        }),
      ),
      sortOptions: object({ order: STRING, legacySortOptions: object(all(strings, 'orderFirst orderLast')) }),
      configMapGenerator: listOf(object(generator)),
      secretGenerator: listOf(object(generator, { type: STRING })),
      generatorOptions: options,
      helmGlobals: object(all(STRING, 'chartHome configHome')),
      helmCharts: listOf(chart),
      helmChartInflationGenerator: listOf({ type: 'object' }),
    },
  );
});

/** Go's decoder takes a key in any letter case, and real kustomizations rely on that (`fieldpath`). */
export function withProperKeys(node: Node, schema: Schema | undefined): Node {
  if (!schema) return node;
  return changeChildren(node, (child) => {
    const { name } = child;
    if (name === undefined) return withProperKeys(child, schema.items);
    const proper = memberSchema(schema, name)
      ? name
      : (Object.keys(schema.fields ?? {}).find((key) => key.toLowerCase() === name.toLowerCase()) ?? name);
    const result = withProperKeys(child, memberSchema(schema, proper));
    return proper === name ? result : copyWith(result, { name: proper });
  });
}
