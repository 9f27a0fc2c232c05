// The `images` step.
import { withField } from '../../text/derive';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { imageFault, isImagePlaceholder } from '../../values/image-reference';
import { changeChildren, computed, textAt } from '../trees';
import type { Workbench } from './builder';
import type { FieldSpec } from './field-specs';
import { isComponent } from './kustomization';
import { withRoot } from './object';
import { changeFields } from './transformers';

export function setImage(bench: Workbench, entry: Node, specs: readonly FieldSpec[]): void {
  const name = entry.get('name');
  if (!name) return;
  checkParts(bench, entry);
  const seen = new Map<string, string>();
  let isUsed = false;
  const replace = (old: Node | undefined) => {
    if (old?.kind !== 'scalar') return old;
    const image = splitImage(old.text);
    seen.set(image.name, old.text);
    if (![image.name, `${image.name}:${image.tag}`, old.text].includes(name.text)) return old;
    isUsed = true;
    const fresh = newImage(old, entry);
    checkNewName(bench, entry.get('newName'), fresh);
    return fresh;
  };
  bench.change((object) => {
    if (object.id.kind === 'CustomResourceDefinition') return object;
    return withRoot(object, changeContainerImages(changeFields(object, specs, name, replace), replace));
  });
  const newName = entry.get('newName');
  if (isUsed && newName) bench.renamedImages = [...bench.renamedImages, { old: name.text, newName: newName.text }];
  if (!isUsed && !name.isUnknown) reportUnused(bench, entry, name, seen);
}

/** Kustomize finds containers at any depth, and so in custom resources too. */
function changeContainerImages(node: Node, change: (image: Node) => Node | undefined): Node {
  const holdsContainers = node.kind === 'list' && (node.name === 'containers' || node.name === 'initContainers');
  if (!holdsContainers) return changeChildren(node, (child) => changeContainerImages(child, change));
  return changeChildren(node, (container) => {
    const old = container.get('image');
    const image = old && change(old);
    return !image || image === old ? container : withField(container, 'image', image);
  });
}

function reportUnused(bench: Workbench, entry: Node, name: Node, seen: ReadonlyMap<string, string>): void {
  const unused = { kind: 'no match', severity: 'warning', at: name } as const;
  const laterNames = bench.renamedImages.filter(({ old }) => old === name.text).map(({ newName }) => newName);
  const renamed = [...laterNames, textAt(entry, 'newName')].find((other) => seen.has(other));
  const meant = renamed ?? closest(name.text, seen.keys());
  const present = renamed === undefined ? undefined : computed(seen.get(renamed)!, name);
  const start = `No container has the image ${show(name)}`;
  const isHarmless = present ? newImage(present, entry).text === present.text : meant === undefined;
  if (isHarmless || bench.plan.root.select('images[].name').some(({ text }) => text === meant)) {
    // Components and Flux objects are written for many builds.
    const isShared = isComponent(bench.plan) || name.source.file !== bench.plan.file;
    if (!isShared) bench.reportAbsence({ ...unused, severity: 'hint', message: `${start}, so nothing is changed.` });
  } else if (present) {
    const message = `${start} any more: it is already ${quote(meant!)}, and keeps its old tag.`;
    if (laterNames.length > 0 || !bench.isIncomplete) bench.report({ ...unused, meant, message });
  } else {
    bench.reportAbsence({
      ...unused,
      meant,
      message: `${start}, so nothing is changed. Did you mean ${quote(meant!)}?`,
    });
  }
}

/** Each part by itself, as the containers may be out of view. */
function checkParts(bench: Workbench, entry: Node): void {
  for (const [field, before] of [
    ['newName', ''],
    ['newTag', 'image:'],
    ['digest', 'image@'],
  ] as const) {
    const part = entry.get(field);
    const fault = part?.string && !isImagePlaceholder(before + part.text) && imageFault(before + part.text);
    if (fault)
      bench.report({
        kind: 'invalid',
        severity: 'warning',
        at: part,
        message: `With ${show(part)}, the image cannot be pulled: ${fault} (InvalidImageName).`,
      });
  }
}

function checkNewName(bench: Workbench, newName: Node | undefined, image: Node): void {
  if (!newName || image.isUnknown || !splitImage(newName.text).tag || !splitImage(image.text).tag.includes(':')) return;
  const message = `"newName" takes no tag: the image becomes ${show(image)}, which cannot be pulled (InvalidImageName). Put the tag in "newTag".`;
  bench.report({ kind: 'invalid', severity: 'warning', at: newName, message });
}

export function splitImage(text: string): { name: string; tag: string; digest: string } {
  const [reference = '', digest = ''] = text.split('@');
  const colon = reference.indexOf(':', reference.lastIndexOf('/'));
  return colon < 0
    ? { name: reference, tag: '', digest }
    : { name: reference.slice(0, colon), tag: reference.slice(colon + 1), digest };
}

function newImage(old: Node, entry: Node): Node {
  const [newName, newTag, digest, tagSuffix] = ['newName', 'newTag', 'digest', 'tagSuffix'].map((field) =>
    textAt(entry, field) ? entry.get(field) : undefined,
  );
  const image = splitImage(old.text);
  if (newTag || digest) Object.assign(image, { tag: newTag?.text ?? '', digest: digest?.text ?? '' });
  else if (tagSuffix) Object.assign(image, { tag: image.tag + tagSuffix.text, digest: '' });
  const text = `${newName?.text ?? image.name}${image.tag && ':'}${image.tag}${image.digest && '@'}${image.digest}`;
  return computed(
    text,
    newTag ?? digest ?? tagSuffix ?? newName ?? old,
    newName,
    old.traits?.unknown ? old : undefined,
  );
}
