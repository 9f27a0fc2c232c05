// The `images` step.
import { withField } from '../../text/derive';
import { closest } from '../../util/similar';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { imageFault, isImagePlaceholder } from '../../values/image-reference';
import type { FieldSpec } from './field-specs';
import { withRoot } from './object';
import { changeFields } from './transformers';
import { changeChildren, computed, textAt } from './trees';
import type { Workbench } from './workbench';

export function setImage(bench: Workbench, entry: Node, specs: readonly FieldSpec[]): void {
  const name = entry.get('name');
  if (!name) return;
  checkParts(bench, entry);
  const seen = new Set<string>();
  let isOutdated = false;
  let isUsed = false;
  const replace = (old: Node | undefined) => {
    if (old?.kind !== 'scalar') return old;
    const image = splitImage(old.text);
    seen.add(image.name);
    isOutdated ||= image.name === textAt(entry, 'newName') && newImage(old, entry).text !== old.text;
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
  if (isUsed || name.isUnknown) return;
  if (isOutdated) reportRenamed(bench, name, textAt(entry, 'newName'));
  else reportUnused(bench, name, seen);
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

function reportUnused(bench: Workbench, name: Node, seen: ReadonlySet<string>): void {
  const meant = closest(name.text, seen);
  if (meant === undefined || bench.plan.root.select('images[].name').some(({ text }) => text === meant)) return;
  const message = `No container has the image ${show(name)}, so nothing is changed. Did you mean ${quote(meant)}?`;
  bench.reportAbsence({ kind: 'no match', severity: 'warning', at: name, meant, message });
}

function reportRenamed(bench: Workbench, name: Node, meant: string): void {
  const message = `No container has the image ${show(name)} any more: it is already ${quote(meant)}, and keeps its old tag.`;
  bench.reportAbsence({ kind: 'no match', severity: 'warning', at: name, meant, message });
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
