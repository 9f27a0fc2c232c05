// `kustomize build`, in the order of its steps. A base is built once, and its overlays share what they do not change.
import { roleOfTree } from '../../kubernetes/classify';
import { labelOf } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { yamlDocuments } from '../../project/documents';
import { defineQuery } from '../../project/query';
import type { Node } from '../../text/tree';
import { listed, quote, show } from '../../text/wording';
import { isSound, type YamlDocument } from '../../text/yaml/document';
import { rememberEach } from '../../util/memo';
import { soundRootsOf } from '../trees';
import { Builder, type Build } from './builder';
import { inflateChart } from './charts';
import { labelSpecsOf, readConfiguration, specsFor, unknownFieldsOfConfiguration, type Purpose } from './field-specs';
import { generate } from './generators';
import { setImage } from './images';
import {
  isComponent,
  isEmptyKustomization,
  kustomizationNamesIn,
  planOf,
  reachedFrom,
  resourceEntries,
  type Plan,
} from './kustomization';
import { withReferencesUpdated } from './name-references';
import { type BuiltObject, identityKey, nameNodeOf, withRoot } from './object';
import { applyLegacyPatch, applyPatchEntry } from './patches';
import { runPlugins } from './plugins';
import { objectsIn, withStringAnnotations } from './reading';
import { applyReplacementEntry } from './replacements';
import { addAffix, addPairs, setNamespace, setReplicas } from './transformers';
import { declareVariable, withVariablesUnknown } from './variables';

// Folders that use each other twice over would otherwise grow exponentially.
const MAX_OBJECTS = 100_000;
const MAX_COMPONENTS = 1_000;
/** People commit these empty, with their patches, for `flux bootstrap` to fill. */
const FILLED_BY_BOOTSTRAP = /\/gotk-(components|sync)\.yaml$/;

/** A kustomization as its overlays get it. Undefined if the file holds none. */
export const buildOf = defineQuery('build a kustomization', (db, file: string): Build | undefined => {
  const plan = db.get(planOf, file);
  return plan && build(db, plan);
});

export function build(db: Database, plan: Plan): Build {
  const builder = new Builder(db, plan);
  // On its own, a component lacks whatever it is to be laid over.
  builder.isIncomplete = isComponent(plan);
  applyPlan(builder);
  return builder.result();
}

/** What the outermost build prints. */
export const outputOf = rememberEach((built: Build): readonly BuiltObject[] => {
  const isLocal = ({ root }: BuiltObject) =>
    (root.at('metadata', 'annotations', 'config.kubernetes.io/local-config')?.text ?? 'false') !== 'false';
  return withReferencesUpdated(built)
    .filter((object) => !isLocal(object))
    .map((object) => withRoot(object, withStringAnnotations(withVariablesUnknown(object.root, built.variables))));
});

function applyPlan(builder: Builder): void {
  const { root, folder, isApproximate } = builder.plan;
  const each = (path: string, run: (node: Node) => void) => root.select(path).forEach(run);
  const fields = (purpose: Purpose) => specsFor(purpose, builder.configuration);
  const followBuild = (entry: Node, file: string) =>
    isCycle(builder, entry, file) ? undefined : builder.db.get(buildOf, file);

  const files = kustomizationNamesIn(builder.db, folder);
  if (files.length > 1)
    builder.report('invalid', root, `This folder has ${listed(files)} (Found multiple kustomization files).`);
  addResources(builder);
  each('configurations[]', (entry) => addConfiguration(builder, entry));
  each('configMapGenerator[]', (entry) => generate(builder, 'ConfigMap', entry, root.get('generatorOptions')));
  each('secretGenerator[]', (entry) => generate(builder, 'Secret', entry, root.get('generatorOptions')));
  each('helmCharts[]', (entry) => inflateChart(builder, entry));
  each('helmChartInflationGenerator[]', (entry) => inflateChart(builder, entry));
  each('crds[]', (entry) => builder.follow(entry, 'file'));
  each('openapi.path', (entry) => skipOpenApiSchema(builder, entry));
  runPlugins(builder, 'generators', followBuild);
  each('components[]', (entry) => applyComponent(builder, entry));

  each('patchesStrategicMerge[]', (entry) => applyLegacyPatch(builder, entry));
  each('patches[]', (entry) => applyPatchEntry(builder, entry));
  each('namespace', (namespace) => setNamespace(builder, namespace, fields('namespace')));
  each('namePrefix', (prefix) => addAffix(builder, 'prefixes', prefix, fields('namePrefix')));
  each('nameSuffix', (suffix) => addAffix(builder, 'suffixes', suffix, fields('nameSuffix')));
  each('labels[]', (entry) => addPairs(builder, entry.get('pairs'), labelSpecsOf(entry, builder.configuration)));
  each('commonLabels', (pairs) => addPairs(builder, pairs, fields('commonLabels')));
  each('commonAnnotations', (pairs) => addPairs(builder, pairs, fields('commonAnnotations')));
  each('patchesJson6902[]', (entry) => applyPatchEntry(builder, entry));
  each('replicas[]', (entry) => setReplicas(builder, entry, fields('replicas')));
  for (const path of ['images[]', 'imageTags[]']) each(path, (entry) => setImage(builder, entry, fields('images')));
  each('replacements[]', (entry) => applyReplacementEntry(builder, entry));
  runPlugins(builder, 'transformers', followBuild);
  each('vars[]', (entry) => declareVariable(builder, entry));
  if (isApproximate || ['patches', 'components'].some((name) => root.get(name)?.isUnknown)) builder.doubt();
}

/** An object, and the entry of `resources` that brought it, if this level did. */
interface Listing {
  readonly object: BuiltObject;
  readonly entry?: Node;
}

function addResources(builder: Builder): void {
  const listings = new Map<string, Listing>(builder.objects.map((object) => [identityKey(object.id), { object }]));
  if (builder.plan.root.get('resources')?.kind === 'scalar') builder.isIncomplete = true;
  for (const entry of resourceEntries(builder.plan)) {
    const objects = objectsAt(builder, entry);
    if (!objects) builder.skip(entry);
    for (const object of objects ?? []) {
      const key = identityKey(object.id);
      const first = object.id.name === '' || object.doubt === 'unreadable' ? undefined : listings.get(key);
      if (first) {
        reportDuplicate(builder, object, entry, first);
      } else {
        builder.objects.push(object);
        listings.set(key, { object, entry });
      }
    }
  }
}

/** Undefined if they cannot be known. */
function objectsAt(builder: Builder, entry: Node): readonly BuiltObject[] | undefined {
  const found = builder.follow(entry, 'either');
  if (found.is === 'file') {
    const objects = builder.db.get(yamlDocuments, found.path).flatMap((document) => objectsOf(builder, document));
    builder.isIncomplete ||= objects.length === 0 && FILLED_BY_BOOTSTRAP.test(found.path);
    return objects;
  }
  return found.is === 'kustomization' ? objectsOfBase(builder, entry, found.path) : undefined;
}

function reportDuplicate(builder: Builder, object: BuiltObject, entry: Node, first: Listing): void {
  const [name, firstName] = [nameNodeOf(object), nameNodeOf(first.object)];
  const isListedTwice = name.source === firstName.source && name.start === firstName.start;
  if (isListedTwice && builder.problems.at(-1)?.at === entry) return;
  const message = `${labelOf(object.id)} is ${isListedTwice ? 'included' : 'defined'} twice (may not add resource with an already registered id).`;
  const related = [{ at: (isListedTwice && first.entry) || firstName, message: 'The first one' }];
  builder.report('duplicate', isListedTwice ? entry : name, message, { related });
}

function objectsOf(builder: Builder, document: YamlDocument): readonly BuiltObject[] {
  const { root } = document;
  const objects = objectsIn(document);
  const isUnknown = !isSound(document) || root?.isUnknown === true;
  builder.isIncomplete ||= isUnknown || objects.some((object) => object.root.get('kind')?.isUnknown);
  if (isUnknown || !root || root.isNull || (root.kind === 'map' && root.fields.length === 0))
    return objects.filter(({ id }) => id.kind !== '');
  if (root.kind !== 'map') reportMissingHeader(builder, root);
  for (const object of objects) if (!object.id.kind || !object.id.name) reportMissingHeader(builder, object.root);
  return objects;
}

function reportMissingHeader(builder: Builder, root: Node): void {
  const generateName = root.at('metadata', 'generateName');
  // The rules for manifests say what a manifest lacks; a generated name, though, is fine with them.
  const isReportedElsewhere = roleOfTree(root) === 'manifest' && !generateName;
  if (isReportedElsewhere || root.get('metadata')?.isUnknown || root.get('sops')) return;
  const message =
    'Kustomize takes as a resource only an object with "kind" and "metadata.name" (missing Resource metadata).';
  builder.report('invalid', generateName?.key ?? root, message);
}

function objectsOfBase(builder: Builder, entry: Node, file: string): readonly BuiltObject[] | undefined {
  const plan = planToFollow(builder, entry, file);
  if (!plan) return undefined;
  if (isComponent(plan)) {
    const message = `${show(entry)} is a Component, so it belongs under "components" (expected kind != 'Component').`;
    builder.report('invalid', entry, message);
    return undefined;
  }
  const base = builder.db.get(buildOf, file)!;
  if (builder.objects.length + base.objects.length > MAX_OBJECTS) {
    const message = `This is left out, since the build would have more than ${MAX_OBJECTS} objects.`;
    builder.report('not built', entry, message);
    return undefined;
  }
  builder.inherit(base);
  return base.objects;
}

function applyComponent(builder: Builder, entry: Node): void {
  const found = builder.follow(entry, 'folder');
  const plan = found.is === 'kustomization' ? planToFollow(builder, entry, found.path) : undefined;
  if (plan && !isComponent(plan)) {
    const message = `${show(entry)} is not a Component, so it belongs under "resources" (expected kind 'Component').`;
    builder.report('invalid', entry, message);
  }
  if (++builder.componentsApplied === MAX_COMPONENTS) {
    const message = `Components are left out from here on, since the build has applied ${MAX_COMPONENTS}.`;
    builder.report('not built', entry, message);
  }
  if (!plan) builder.skip(entry);
  if (!plan || !isComponent(plan) || builder.componentsApplied >= MAX_COMPONENTS) return builder.doubt();
  const outer = builder.plan;
  builder.plan = plan;
  applyPlan(builder);
  builder.plan = outer;
}

function planToFollow(builder: Builder, entry: Node, file: string): Plan | undefined {
  if (isEmptyKustomization(builder.db, file)) {
    const message = `The kustomization in ${show(entry)} needs at least "resources: []" (kustomization.yaml is empty).`;
    builder.report('invalid', entry, message);
  }
  return isCycle(builder, entry, file) ? undefined : builder.db.get(planOf, file);
}

function isCycle(builder: Builder, entry: Node, file: string): boolean {
  if (!builder.db.get(reachedFrom, file).has(builder.plan.file)) return false;
  builder.report('cycle', entry, `${show(entry)} leads back to this kustomization (cycle detected).`);
  return true;
}

function addConfiguration(builder: Builder, entry: Node): void {
  const roots = soundRootsOf(builder.documentsAt(entry));
  if (!roots) return builder.doubt();
  const [unknown] = roots.flatMap(unknownFieldsOfConfiguration);
  if (unknown) {
    const message = `A file under "configurations" has no field ${quote(unknown.name)} (json: unknown field).`;
    builder.report('invalid', unknown.key, message);
  }
  builder.configuration = [...builder.configuration, ...roots.flatMap(readConfiguration)];
}

function skipOpenApiSchema(builder: Builder, entry: Node): void {
  builder.follow(entry, 'file');
  const message =
    'Kubeproof does not merge by this schema, so custom resources are checked only for unknown fields and wrong types.';
  builder.report('not built', entry, message);
  builder.doubt(({ id }) => id.group.includes('.') && !id.group.endsWith('.k8s.io'));
}
