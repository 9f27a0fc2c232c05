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
import { itemsAt } from '../trees';
import { Workbench, type Build } from './builder';
import { inflateChart } from './charts';
import {
  claimTemplateLabels,
  readConfiguration,
  readSpec,
  specs,
  specsFor,
  unknownFieldsOfConfiguration,
  type FieldSpec,
  type Purpose,
} from './field-specs';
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
import { applyReplacements } from './replacements';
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
  const bench = new Workbench(db, plan);
  // On its own, a component lacks whatever it is to be laid over.
  bench.isIncomplete = isComponent(plan);
  applyPlan(bench);
  const { objects, configuration, variables, renamedImages, isIncomplete, unfollowed, unappliedPatches } = bench;
  const { problems, links } = bench;
  return {
    objects,
    configuration,
    variables,
    renamedImages,
    isIncomplete,
    unfollowed,
    unappliedPatches,
    problems,
    links,
    releases: bench.releases,
  };
}

/** What the outermost build prints. */
export const outputOf = rememberEach((built: Build): readonly BuiltObject[] => {
  const isLocal = ({ root }: BuiltObject) =>
    (root.at('metadata', 'annotations', 'config.kubernetes.io/local-config')?.text ?? 'false') !== 'false';
  const finish = (root: Node) =>
    withStringAnnotations(built.variables.length > 0 ? withVariablesUnknown(root, built.variables) : root);
  return withReferencesUpdated(built)
    .filter((object) => !isLocal(object))
    .map((object) => withRoot(object, finish(object.root)));
});

function applyPlan(bench: Workbench): void {
  const { root, isRough } = bench.plan;
  const each = (path: string, run: (node: Node) => void) => root.select(path).forEach(run);
  const fields = (purpose: Purpose) => specsFor(purpose, bench.configuration);
  const followBuild = (entry: Node, file: string) =>
    isCycle(bench, entry, file) ? undefined : bench.db.get(buildOf, file);

  checkIsOnlyKustomization(bench);
  addResources(bench);
  each('configurations[]', (entry) => addConfiguration(bench, entry));
  each('configMapGenerator[]', (entry) => generate(bench, 'ConfigMap', entry, root.get('generatorOptions')));
  each('secretGenerator[]', (entry) => generate(bench, 'Secret', entry, root.get('generatorOptions')));
  noteWhatIsNotBuilt(bench);
  runPlugins(bench, 'generators', followBuild);
  each('components[]', (entry) => applyComponent(bench, entry));

  each('patchesStrategicMerge[]', (entry) => applyLegacyPatch(bench, entry));
  each('patches[]', (entry) => applyPatchEntry(bench, entry));
  each('namespace', (namespace) => setNamespace(bench, namespace, fields('namespace')));
  each('namePrefix', (prefix) => addAffix(bench, 'prefixes', prefix, fields('namePrefix')));
  each('nameSuffix', (suffix) => addAffix(bench, 'suffixes', suffix, fields('nameSuffix')));
  each('labels[]', (entry) => addPairs(bench, entry.get('pairs'), labelFields(entry, fields)));
  each('commonLabels', (pairs) => addPairs(bench, pairs, fields('commonLabels')));
  each('commonAnnotations', (pairs) => addPairs(bench, pairs, fields('commonAnnotations')));
  each('patchesJson6902[]', (entry) => applyPatchEntry(bench, entry));
  each('replicas[]', (entry) => setReplicas(bench, entry, fields('replicas')));
  for (const path of ['images[]', 'imageTags[]']) each(path, (entry) => setImage(bench, entry, fields('images')));
  applyReplacements(bench, itemsAt(root, 'replacements'));
  runPlugins(bench, 'transformers', followBuild);
  each('vars[]', (entry) => declareVariable(bench, entry));
  if (isRough || ['patches', 'components'].some((name) => root.get(name)?.isUnknown)) bench.doubt();
}

function labelFields(entry: Node, fields: (purpose: Purpose) => readonly FieldSpec[]): FieldSpec[] {
  const includes = (what: string) => entry.get(`include${what}`)?.boolean === true;
  const own = includes('Selectors')
    ? fields('commonLabels')
    : includes('Templates')
      ? fields('templateLabels')
      : specs('', 'metadata/labels', true);
  return [
    ...own,
    ...(includes('VolumeClaimTemplates') ? claimTemplateLabels() : []),
    ...itemsAt(entry, 'fields').map(readSpec),
  ];
}

function checkIsOnlyKustomization(bench: Workbench): void {
  const names = kustomizationNamesIn(bench.db, bench.plan.folder);
  if (names.length < 2) return;
  bench.report({
    kind: 'invalid',
    at: bench.plan.root,
    message: `This folder has ${listed(names)} (Found multiple kustomization files).`,
  });
}

/** An object, and the entry of `resources` that brought it, if this level did. */
interface Listing {
  readonly object: BuiltObject;
  readonly entry?: Node;
}

function addResources(bench: Workbench): void {
  const listings = new Map<string, Listing>(bench.objects.map((object) => [identityKey(object.id), { object }]));
  if (bench.plan.root.get('resources')?.kind === 'scalar') bench.isIncomplete = true;
  for (const entry of resourceEntries(bench.plan)) {
    const objects = objectsAt(bench, entry);
    if (!objects) bench.skip(entry);
    for (const object of objects ?? []) {
      const key = identityKey(object.id);
      const first = object.id.name === '' || object.doubt === 'unreadable' ? undefined : listings.get(key);
      if (first) {
        reportDuplicate(bench, object, entry, first);
      } else {
        bench.objects.push(object);
        listings.set(key, { object, entry });
      }
    }
  }
}

/** Undefined if they cannot be known. */
function objectsAt(bench: Workbench, entry: Node): readonly BuiltObject[] | undefined {
  const found = bench.follow(entry, 'either');
  if (found.is === 'file') {
    const objects = bench.db.get(yamlDocuments, found.path).flatMap((document) => objectsOf(bench, document));
    bench.isIncomplete ||= objects.length === 0 && FILLED_BY_BOOTSTRAP.test(found.path);
    return objects;
  }
  return found.is === 'kustomization' ? objectsOfBase(bench, entry, found.path) : undefined;
}

function reportDuplicate(bench: Workbench, object: BuiltObject, entry: Node, first: Listing): void {
  const [name, firstName] = [nameNodeOf(object), nameNodeOf(first.object)];
  const isListedTwice = name.source === firstName.source && name.start === firstName.start;
  if (isListedTwice && bench.problems.at(-1)?.at === entry) return;
  bench.report({
    kind: 'duplicate',
    at: isListedTwice ? entry : name,
    message: `${labelOf(object.id)} is ${isListedTwice ? 'included' : 'defined'} twice (may not add resource with an already registered id).`,
    related: [{ at: (isListedTwice && first.entry) || firstName, message: 'The first one' }],
  });
}

function objectsOf(bench: Workbench, document: YamlDocument): readonly BuiltObject[] {
  const { root } = document;
  const objects = objectsIn(document);
  if (!isSound(document) || root?.isUnknown || objects.some((object) => object.root.get('kind')?.isUnknown))
    bench.isIncomplete = true;
  const isEmpty = root?.isNull || (root?.kind === 'map' && root.fields.length === 0);
  if (!isSound(document) || !root || root.isUnknown || isEmpty) return objects.filter(({ id }) => id.kind !== '');
  for (const each of root.kind === 'map'
    ? objects.filter(({ id }) => !id.kind || !id.name).map((object) => object.root)
    : [root]) {
    // The rules for manifests say what a manifest lacks; a generated name, though, is fine with them.
    const isToldElsewhere = roleOfTree(each) === 'manifest' && !each.at('metadata', 'generateName');
    if (isToldElsewhere || each.get('metadata')?.isUnknown || each.get('sops')) continue;
    const at = each.at('metadata', 'generateName')?.key ?? each;
    bench.report({
      kind: 'invalid',
      at,
      message:
        'Kustomize takes as a resource only an object with "kind" and "metadata.name" (missing Resource metadata).',
    });
  }
  return objects;
}

function objectsOfBase(bench: Workbench, entry: Node, file: string): readonly BuiltObject[] | undefined {
  const plan = planToFollow(bench, entry, file);
  if (!plan) return undefined;
  if (isComponent(plan)) {
    bench.report({
      kind: 'invalid',
      at: entry,
      message: `${show(entry)} is a Component, so it belongs under "components" (expected kind != 'Component').`,
    });
    return undefined;
  }
  const base = bench.db.get(buildOf, file)!;
  if (bench.objects.length + base.objects.length > MAX_OBJECTS) {
    bench.report({
      kind: 'not built',
      at: entry,
      message: `This is left out, since the build would have more than ${MAX_OBJECTS} objects.`,
    });
    return undefined;
  }
  bench.isIncomplete ||= base.isIncomplete;
  bench.configuration = union(bench.configuration, base.configuration);
  bench.variables = union(bench.variables, base.variables);
  bench.renamedImages = union(bench.renamedImages, base.renamedImages);
  bench.unfollowed = union(bench.unfollowed, base.unfollowed);
  bench.unappliedPatches = union(bench.unappliedPatches, base.unappliedPatches);
  return base.objects;
}

function union<Item>(a: readonly Item[], b: readonly Item[]): readonly Item[] {
  return b.length === 0 ? a : [...new Set([...a, ...b])];
}

function applyComponent(bench: Workbench, entry: Node): void {
  const found = bench.follow(entry, 'folder');
  const plan = found.is === 'kustomization' ? planToFollow(bench, entry, found.path) : undefined;
  if (plan && !isComponent(plan)) {
    bench.report({
      kind: 'invalid',
      at: entry,
      message: `${show(entry)} is not a Component, so it belongs under "resources" (expected kind 'Component').`,
    });
  }
  if (++bench.componentsApplied === MAX_COMPONENTS) {
    bench.report({
      kind: 'not built',
      at: entry,
      message: `Components are left out from here on, since the build has applied ${MAX_COMPONENTS}.`,
    });
  }
  if (!plan) bench.skip(entry);
  if (!plan || !isComponent(plan) || bench.componentsApplied >= MAX_COMPONENTS) return bench.doubt();
  const outer = bench.plan;
  bench.plan = plan;
  applyPlan(bench);
  bench.plan = outer;
}

function planToFollow(bench: Workbench, entry: Node, file: string): Plan | undefined {
  if (isEmptyKustomization(bench.db, file)) {
    const message = `The kustomization in ${show(entry)} needs at least "resources: []" (kustomization.yaml is empty).`;
    bench.report({ kind: 'invalid', at: entry, message });
  }
  return isCycle(bench, entry, file) ? undefined : bench.db.get(planOf, file);
}

function isCycle(bench: Workbench, entry: Node, file: string): boolean {
  if (!bench.db.get(reachedFrom, file).has(bench.plan.file)) return false;
  bench.report({
    kind: 'cycle',
    at: entry,
    message: `${show(entry)} leads back to this kustomization (cycle detected).`,
  });
  return true;
}

function addConfiguration(bench: Workbench, entry: Node): void {
  const documents = bench.documentsAt(entry);
  if (!documents?.every(isSound)) return bench.doubt();
  const [stray] = documents.flatMap(({ root }) => (root ? unknownFieldsOfConfiguration(root) : []));
  if (stray) {
    const message = `A file under "configurations" has no field ${quote(stray.name!)} (json: unknown field).`;
    bench.report({ kind: 'invalid', at: stray.key, message });
  }
  bench.configuration = [
    ...bench.configuration,
    ...documents.flatMap(({ root }) => (root ? readConfiguration(root) : [])),
  ];
}

function noteWhatIsNotBuilt(bench: Workbench): void {
  const { root } = bench.plan;
  for (const chart of [...itemsAt(root, 'helmCharts'), ...itemsAt(root, 'helmChartInflationGenerator')])
    inflateChart(bench, chart);
  for (const entry of itemsAt(root, 'crds')) bench.follow(entry, 'file');
  const schema = root.at('openapi', 'path');
  if (!schema) return;
  bench.follow(schema, 'file');
  const message =
    'Kubeproof does not merge by this schema, so custom resources are checked only for unknown fields and wrong types.';
  bench.report({ kind: 'not built', at: schema, message });
  bench.doubt(({ id }) => id.group.includes('.') && !id.group.endsWith('.k8s.io'));
}
