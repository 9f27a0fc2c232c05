// Reads patches, finds their targets and applies them.
import { labelOf } from '../../kubernetes/resource';
import { derive, withField, withoutField } from '../../text/derive';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { isSound, type YamlDocument } from '../../text/yaml/document';
import { parseEmbedded } from '../../text/yaml/embedded';
import { parseJson } from '../../util/json';
import { rememberEach } from '../../util/memo';
import { textAt } from '../trees';
import { misnamedContainers } from './added-containers';
import type { Workbench } from './builder';
import { applyJsonPatch, CannotFollow } from './json-patch';
import { isComponent, isInline } from './kustomization';
import { type BuiltObject, identitiesOf, identityKey, inDoubt, nameNodeOf, withIdentity, withRoot } from './object';
import { objectsIn } from './reading';
import { explainMiss, pickerOf, roughPickerOf, type Picker } from './selector';
import { PatchError, strategicMerge } from './strategic-merge';

/** Gives undefined to delete the object. */
type Patcher = (object: BuiltObject) => BuiltObject | undefined;

const NO_PATCH =
  'A patch is a list of operations, or an object with "kind" and "metadata.name" (unable to parse SM or JSON patch).';
const NO_TARGET = 'A JSON 6902 patch needs a "target" (must specify a target for JSON patch).';
const NO_JSON =
  'A patch that starts with "[" must be JSON, with every key and string in double quotes (unable to parse SM or JSON patch).';
const SEVERAL_PATCHES =
  'With a "target", a patch may hold only one object (Multiple Strategic-Merge Patches in one `patches` entry).';
const embeddedIn = rememberEach((host: Node) => parseEmbedded(host));

/** The same string always gives the same trees, so what they patch need not be judged again. */
export function inlineDocuments(host: Node): readonly YamlDocument[] | undefined {
  if (host.kind !== 'scalar' || (host.isUnknown && !isInline(host) && !/^(\[|\{")/.test(host.text))) return undefined;
  return embeddedIn(host);
}

/** An entry of `patches` or `patchesJson6902`. */
export function applyPatchEntry(bench: Workbench, entry: Node): void {
  const [path, inline] = [entry.get('path'), entry.get('patch') ?? entry.get('jsonOp')];
  const hasExactlyOne = (path === undefined) !== (inline === undefined);
  if (entry.kind === 'map' && !hasExactlyOne) {
    bench.report({ kind: 'invalid', at: entry, message: 'A patch needs either "path" or "patch", and not both.' });
  }
  applyPatch(bench, path ? bench.documentsAt(path) : inline && inlineDocuments(inline), entry);
}

/** An entry of `patchesStrategicMerge`. */
export function applyLegacyPatch(bench: Workbench, entry: Node): void {
  applyPatch(bench, isInline(entry) ? inlineDocuments(entry) : bench.documentsAt(entry), entry);
}

function applyPatch(bench: Workbench, documents: readonly YamlDocument[] | undefined, entry: Node): void {
  const target = entry.get('target');
  if (!documents?.every(isSound)) return giveUpOnUnreadable(bench, documents ?? [], entry);
  if (target && documents.flatMap(objectsIn).length > 1) return refuse(bench, target.key, SEVERAL_PATCHES, target);
  for (const document of documents) {
    const { root } = document;
    if (!root || root.isNull) continue;
    if (root.kind === 'map') {
      for (const patch of objectsIn(document)) applyMergePatch(bench, patch, entry);
    } else if (isBrokenJson(document)) {
      refuse(bench, root, NO_JSON, target);
    } else if (root.kind === 'list' && target) {
      patchPicked(bench, target, (object) => withIdentity(object, applyJsonPatch(object.root, root.items)));
    } else if (root.isUnknown) {
      bench.doubt(roughPickerOf(target));
    } else {
      refuse(bench, root, root.kind === 'list' ? NO_TARGET : NO_PATCH, target);
    }
  }
}

function isBrokenJson({ source, root }: YamlDocument): boolean {
  return source.text.startsWith('[') && !root?.holdsUnknown && parseJson(source.text) === undefined;
}

/** It is missing, a template or broken; only the last is reported here. */
function giveUpOnUnreadable(bench: Workbench, documents: readonly YamlDocument[], entry: Node): void {
  const problem = documents.flatMap(({ problems }) => problems).find(({ isLimit }) => !isLimit);
  if (problem) {
    bench.report({
      kind: 'invalid',
      at: entry.get('path') ?? entry.get('patch')?.key ?? entry,
      message: 'This patch is not well-formed YAML (unable to parse SM or JSON patch).',
      related: [{ at: problem.at, message: 'Reading stops here' }],
    });
  }
  bench.doubt(roughPickerOf(entry.get('target')));
}

function refuse(bench: Workbench, at: Node | Span, message: string, target: Node | undefined): void {
  bench.report({ kind: 'invalid', at, message });
  bench.doubt(roughPickerOf(target));
}

function applyMergePatch(bench: Workbench, patch: BuiltObject, entry: Node): void {
  const target = entry.get('target');
  if (!patch.id.kind || !patch.id.name) return refuse(bench, patch.root, NO_PATCH, target);
  const apply = mergerOf(bench, patch, entry.get('options'));
  if (target) return patchPicked(bench, target, apply);
  const key = identityKey(patch.id);
  const isItsObject = (object: BuiltObject) => identitiesOf(object).some((id) => identityKey(id) === key);
  if (patchEach(bench, patch.id.name, isItsObject, apply)) return;
  bench.unappliedPatches = [...bench.unappliedPatches, patch.root];
  reportUnmatched(bench, patch);
}

/** A patch's header only finds its object, unless the options say otherwise. */
function mergerOf(bench: Workbench, { root: patch }: BuiltObject, options: Node | undefined): Patcher {
  const mayRename = options?.get('allowNameChange')?.boolean === true;
  const mayChangeKind = options?.get('allowKindChange')?.boolean === true;
  const metadata = ['namespace', ...(mayRename ? [] : ['name'])].reduce<Node>(withoutField, patch.get('metadata')!);
  const body = ['apiVersion', 'sops', ...(mayChangeKind ? [] : ['kind'])].reduce(
    withoutField,
    withField(patch, 'metadata', metadata),
  );
  return (object) => {
    const root = strategicMerge(object.root, body);
    if (root && !object.doubt)
      for (const problem of misnamedContainers(object.root, root, patch)) bench.report(problem);
    return root && (mayRename || mayChangeKind ? withIdentity(object, root) : withRoot(object, root));
  };
}

function reportUnmatched(bench: Workbench, patch: BuiltObject): void {
  const selector = selectorFor(patch);
  const ofItsKind = bench.objects.filter(({ id }) => id.kind === patch.id.kind);
  if (selector.holdsUnknown || ofItsKind.some((object) => nameNodeOf(object).isUnknown))
    return bench.doubt(roughPickerOf(selector));
  const miss = explainMiss(selector, bench.objects);
  const namesake = miss.related ? undefined : ofItsKind.find(({ id }) => id.name === patch.id.name);
  const explanation = namesake
    ? explainNamesake(patch, namesake)
    : { ...miss, at: miss.at === selector ? nameNodeOf(patch) : miss.at };
  bench.reportAbsence({
    ...explanation,
    kind: 'no match',
    message: `This patch matches nothing (no matches for Id). ${explanation.message}`,
  });
}

function selectorFor({ root }: BuiltObject): Node {
  const namespace = root.at('metadata', 'namespace');
  return derive({ kind: root.get('kind'), name: root.at('metadata', 'name'), ...(namespace && { namespace }) }, root);
}

function explainNamesake(patch: BuiltObject, namesake: BuiltObject) {
  const related = [{ at: nameNodeOf(namesake), message: 'The nearest object' }];
  const meant = textAt(namesake.root, 'apiVersion');
  const written = patch.root.get('apiVersion');
  if (written?.text === meant)
    return {
      at: nameNodeOf(patch),
      related,
      message: `It names no namespace, and the object is ${labelOf(namesake.id)}.`,
    };
  return {
    at: written ?? patch.root,
    related,
    meant: written && meant,
    message: `${labelOf(namesake.id)} has the apiVersion ${JSON.stringify(meant)}.`,
  };
}

function patchPicked(bench: Workbench, target: Node, apply: Patcher): void {
  const picker = pickerOf(target);
  if (!picker) return bench.doubt(roughPickerOf(target));
  const name = textAt(target, 'name');
  if (patchEach(bench, /^[\w:-]+$/.test(name) ? name : undefined, picker, apply) || bench.isIncomplete) return;
  const miss = explainMiss(target, bench.objects);
  // Components and Flux objects are written for many builds, and a target without a name for whatever there is.
  const isShared = isComponent(bench.plan) || target.source.file !== bench.plan.file;
  if (isShared && !miss.related) return;
  const severity = miss.related || (!isShared && /^[\w.:-]+$/.test(name)) ? 'warning' : 'hint';
  bench.report({
    ...miss,
    kind: 'no match',
    severity,
    message: `This patch matches nothing, and Kustomize skips it in silence. ${miss.message}`,
  });
}

/** Whether any object was picked. `name` narrows the search. */
function patchEach(bench: Workbench, name: string | undefined, picks: Picker, apply: Patcher): boolean {
  const { objects } = bench;
  const picked = (name === undefined ? [...objects.keys()] : bench.positionsOf(name)).filter((position) =>
    picks(objects[position]!),
  );
  const deleted = new Set<number>();
  let isAnyRenamed = false;
  for (const position of picked) {
    const result = patchOne(bench, objects[position]!, apply);
    isAnyRenamed ||= result?.id.name !== objects[position]!.id.name;
    if (result) objects[position] = result;
    else deleted.add(position);
  }
  if (isAnyRenamed) bench.objects = objects.filter((_, position) => !deleted.has(position));
  return picked.length > 0;
}

function patchOne(bench: Workbench, object: BuiltObject, apply: Patcher): BuiltObject | undefined {
  try {
    return apply(object);
  } catch (error) {
    if (!(error instanceof PatchError || error instanceof CannotFollow)) throw error;
    if (error instanceof PatchError && !object.doubt) {
      const message = `This patch does not apply to ${labelOf(object.earlier[0] ?? object.id)}. ${error.message}`;
      bench.report({
        kind: 'patch',
        at: error.at,
        severity: error.severity,
        message,
        related: [{ at: nameNodeOf(object), message: 'The patched object' }],
      });
    }
    bench.isIncomplete = true;
    return inDoubt(object);
  }
}
