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
import { reportMisnamedContainers } from './added-containers';
import type { Builder } from './builder';
import { applyJsonPatch, CannotFollow } from './json-patch';
import { isInline } from './kustomization';
import { answersTo, inDoubt, nameNodeOf, withIdentity, withRoot, type BuiltObject } from './object';
import { objectsIn } from './reading';
import { approximatePickerOf, explainMiss, pickerOf, type Miss, type Picker } from './selector';
import { PatchError, strategicMerge } from './strategic-merge';

/** Gives undefined to delete the object. */
type Patcher = (object: BuiltObject) => BuiltObject | undefined;

const NO_PATCH =
  'A patch is a list of operations, or an object with "kind" and "metadata.name" (unable to parse SM or JSON patch).';
const NO_TARGET = 'A JSON 6902 patch needs a "target" (must specify a target for JSON patch).';
const NO_YAML = 'This patch is not well-formed YAML (unable to parse SM or JSON patch).';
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
export function applyPatchEntry(builder: Builder, entry: Node): void {
  const [path, inline] = [entry.get('path'), entry.get('patch') ?? entry.get('jsonOp')];
  if (entry.kind === 'map' && !path === !inline)
    builder.report('invalid', entry, 'A patch needs either "path" or "patch", and not both.');
  applyPatch(builder, path ? builder.documentsAt(path) : inline && inlineDocuments(inline), entry);
}

/** An entry of `patchesStrategicMerge`. */
export function applyLegacyPatch(builder: Builder, entry: Node): void {
  applyPatch(builder, isInline(entry) ? inlineDocuments(entry) : builder.documentsAt(entry), entry);
}

function applyPatch(builder: Builder, documents: readonly YamlDocument[] | undefined, entry: Node): void {
  const target = entry.get('target');
  if (!documents?.every(isSound)) return skipUnreadable(builder, documents ?? [], entry);
  if (target && documents.flatMap(objectsIn).length > 1) return refuse(builder, target.key, SEVERAL_PATCHES, target);
  for (const document of documents) {
    const { root } = document;
    if (!root || root.isNull) continue;
    if (root.kind === 'map') {
      for (const patch of objectsIn(document)) applyMergePatch(builder, patch, entry);
    } else if (isBrokenJson(document)) {
      refuse(builder, root, NO_JSON, target);
    } else if (root.kind === 'list' && target) {
      patchPicked(builder, target, (object) => withIdentity(object, applyJsonPatch(object.root, root.items)));
    } else if (root.isUnknown) {
      builder.doubt(approximatePickerOf(target));
    } else {
      refuse(builder, root, root.kind === 'list' ? NO_TARGET : NO_PATCH, target);
    }
  }
}

function isBrokenJson({ source, root }: YamlDocument): boolean {
  return source.text.startsWith('[') && !root?.holdsUnknown && parseJson(source.text) === undefined;
}

/** It is missing, a template or broken; only the last is reported here. */
function skipUnreadable(builder: Builder, documents: readonly YamlDocument[], entry: Node): void {
  const problem = documents.flatMap(({ problems }) => problems).find(({ isLimit }) => !isLimit);
  const at = entry.get('path') ?? entry.get('patch')?.key ?? entry;
  if (problem) builder.report('invalid', at, NO_YAML, { related: [{ at: problem.at, message: 'Reading stops here' }] });
  builder.doubt(approximatePickerOf(entry.get('target')));
}

function refuse(builder: Builder, at: Node | Span, message: string, target: Node | undefined): void {
  builder.report('invalid', at, message);
  builder.doubt(approximatePickerOf(target));
}

function applyMergePatch(builder: Builder, patch: BuiltObject, entry: Node): void {
  const target = entry.get('target');
  if (!patch.id.kind || !patch.id.name) return refuse(builder, patch.root, NO_PATCH, target);
  const apply = mergerOf(builder, patch, entry.get('options'));
  if (target) return patchPicked(builder, target, apply);
  if (patchEach(builder, patch.id.name, (object) => answersTo(object, patch.id), apply)) return;
  builder.unappliedPatches = [...builder.unappliedPatches, patch.root];
  reportUnmatched(builder, patch);
}

/** A patch's header only finds its object, unless the options say otherwise. */
function mergerOf(builder: Builder, { root: patch }: BuiltObject, options: Node | undefined): Patcher {
  const mayRename = options?.get('allowNameChange')?.boolean === true;
  const mayChangeKind = options?.get('allowKindChange')?.boolean === true;
  const metadata = ['namespace', ...(mayRename ? [] : ['name'])].reduce<Node>(withoutField, patch.get('metadata')!);
  const body = ['apiVersion', 'sops', ...(mayChangeKind ? [] : ['kind'])].reduce(
    withoutField,
    withField(patch, 'metadata', metadata),
  );
  return (object) => {
    const root = strategicMerge(object.root, body);
    if (root && !object.doubt) reportMisnamedContainers(builder, object.root, root, patch);
    return root && (mayRename || mayChangeKind ? withIdentity(object, root) : withRoot(object, root));
  };
}

function reportUnmatched(builder: Builder, patch: BuiltObject): void {
  const selector = selectorFor(patch);
  const ofItsKind = builder.objects.filter(({ id }) => id.kind === patch.id.kind);
  if (selector.holdsUnknown || ofItsKind.some((object) => nameNodeOf(object).isUnknown))
    return builder.doubt(approximatePickerOf(selector));
  const miss = explainMiss(selector, builder.objects);
  const namesake = miss.related ? undefined : ofItsKind.find(({ id }) => id.name === patch.id.name);
  const { at, message, ...details } = namesake ? explainNamesake(patch, namesake) : miss;
  builder.reportNoMatch(at, `This patch matches nothing (no matches for Id). ${message}`, details);
}

function selectorFor({ root }: BuiltObject): Node {
  const namespace = root.at('metadata', 'namespace');
  return derive({ kind: root.get('kind'), name: root.at('metadata', 'name'), ...(namespace && { namespace }) }, root);
}

/** An object of the patch's kind and name differs by its apiVersion, or else by its namespace. */
function explainNamesake(patch: BuiltObject, namesake: BuiltObject): Miss {
  const related = [{ at: nameNodeOf(namesake), message: 'The nearest object' }];
  const [written, meant] = [patch.root.get('apiVersion'), textAt(namesake.root, 'apiVersion')];
  const label = labelOf(namesake.id);
  if (written?.text === meant)
    return { at: nameNodeOf(patch), related, message: `It names no namespace, and the object is ${label}.` };
  const message = `${label} has the apiVersion ${JSON.stringify(meant)}.`;
  return { at: written ?? patch.root, related, meant: written && meant, message };
}

function patchPicked(builder: Builder, target: Node, apply: Patcher): void {
  const picker = pickerOf(target);
  if (!picker) return builder.doubt(approximatePickerOf(target));
  const name = textAt(target, 'name');
  if (patchEach(builder, /^[\w:-]+$/.test(name) ? name : undefined, picker, apply) || builder.isIncomplete) return;
  const { at, message, related, meant } = explainMiss(target, builder.objects);
  if (builder.isShared(target) && !related) return;
  // A target without a plain name is written for whatever there is.
  const severity = related || /^[\w.:-]+$/.test(name) ? 'warning' : 'hint';
  builder.reportNoMatch(at, `This patch matches nothing, and Kustomize skips it in silence. ${message}`, {
    severity,
    related,
    meant,
  });
}

/** Whether any object was picked. `name` narrows the search. */
function patchEach(builder: Builder, name: string | undefined, picks: Picker, apply: Patcher): boolean {
  const { objects } = builder;
  const picked = (name === undefined ? [...objects.keys()] : builder.positionsOf(name)).filter((position) =>
    picks(objects[position]!),
  );
  const deleted = new Set<number>();
  let isAnyRenamed = false;
  for (const position of picked) {
    const result = patchOne(builder, objects[position]!, apply);
    isAnyRenamed ||= result?.id.name !== objects[position]!.id.name;
    if (result) objects[position] = result;
    else deleted.add(position);
  }
  if (isAnyRenamed) builder.objects = objects.filter((_, position) => !deleted.has(position));
  return picked.length > 0;
}

function patchOne(builder: Builder, object: BuiltObject, apply: Patcher): BuiltObject | undefined {
  try {
    return apply(object);
  } catch (error) {
    if (!(error instanceof PatchError || error instanceof CannotFollow)) throw error;
    if (error instanceof PatchError && !object.doubt) {
      const message = `This patch does not apply to ${labelOf(object.earlier[0] ?? object.id)}. ${error.message}`;
      const related = [{ at: nameNodeOf(object), message: 'The patched object' }];
      builder.report('patch', error.at, message, { severity: error.severity, related });
    }
    builder.isIncomplete = true;
    return inDoubt(object);
  }
}
