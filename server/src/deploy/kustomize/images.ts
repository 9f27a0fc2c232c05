// The `images` step.
import { withField } from '../../text/derive';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { imageFault, isImagePlaceholder } from '../../values/image-reference';
import { changeChildren, textAt } from '../trees';
import type { Builder } from './builder';
import type { FieldSpec } from './field-specs';
import { withRoot } from './object';
import { computed } from './scalars';
import { changeFields } from './transformers';

/** What each field of an entry follows in a reference. */
const PART_PREFIXES = { newName: '', newTag: 'image:', digest: 'image@' };

export function setImage(builder: Builder, entry: Node, specs: readonly FieldSpec[]): void {
  const [name, newName] = [entry.get('name'), entry.get('newName')];
  if (!name) return;
  checkParts(builder, entry);
  const seen = new Map<string, string>();
  let isUsed = false;
  const replace = (old: Node | undefined) => {
    if (old?.kind !== 'scalar') return old;
    const image = splitImage(old.text);
    seen.set(image.name, old.text);
    if (![image.name, `${image.name}:${image.tag}`, old.text].includes(name.text)) return old;
    isUsed = true;
    const fresh = newImage(old, entry);
    checkNewName(builder, newName, fresh);
    return fresh;
  };
  builder.change((object) => {
    if (object.id.kind === 'CustomResourceDefinition') return object;
    return withRoot(object, changeContainerImages(changeFields(object, specs, name, replace), replace));
  });
  if (isUsed && newName) builder.renamedImages = [...builder.renamedImages, { old: name.text, newName: newName.text }];
  if (!isUsed && !name.isUnknown) reportUnused(builder, entry, name, seen);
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

/** `seen` has the images of the build by their names. */
function reportUnused(builder: Builder, entry: Node, name: Node, seen: ReadonlyMap<string, string>): void {
  const laterNames = builder.renamedImages.filter(({ old }) => old === name.text).map(({ newName }) => newName);
  const renamed = [...laterNames, textAt(entry, 'newName')].find((other) => seen.has(other));
  const present = renamed === undefined ? undefined : computed(seen.get(renamed)!, name);
  const meant = renamed ?? closest(name.text, seen.keys());
  const start = `No container has the image ${show(name)}`;
  const hasOwnEntry = builder.plan.root.select('images[].name').some(({ text }) => text === meant);
  if (meant === undefined || hasOwnEntry || (present && newImage(present, entry).text === present.text)) {
    if (!builder.isShared(name)) builder.reportNoMatch(name, `${start}, so nothing is changed.`, { severity: 'hint' });
  } else if (!present) {
    builder.reportNoMatch(name, `${start}, so nothing is changed. Did you mean ${quote(meant)}?`, {
      severity: 'warning',
      meant,
    });
  } else if (laterNames.length > 0 || !builder.isIncomplete) {
    const message = `${start} any more: it is already ${quote(meant)}, and keeps its old tag.`;
    builder.report('no match', name, message, { severity: 'warning', meant });
  }
}

/** Each part by itself, as the containers may be out of view. */
function checkParts(builder: Builder, entry: Node): void {
  for (const [field, prefix] of Object.entries(PART_PREFIXES)) {
    const part = entry.get(field);
    const fault = part?.string && !isImagePlaceholder(prefix + part.text) && imageFault(prefix + part.text);
    if (!fault) continue;
    const message = `With ${show(part)}, the image cannot be pulled: ${fault} (InvalidImageName).`;
    builder.report('invalid', part, message, { severity: 'warning' });
  }
}

function checkNewName(builder: Builder, newName: Node | undefined, image: Node): void {
  if (!newName || image.isUnknown || !splitImage(newName.text).tag || !splitImage(image.text).tag.includes(':')) return;
  const message = `"newName" takes no tag: the image becomes ${show(image)}, which cannot be pulled (InvalidImageName). Put the tag in "newTag".`;
  builder.report('invalid', newName, message, { severity: 'warning' });
}

export function splitImage(text: string): { name: string; tag: string; digest: string } {
  const [reference = '', digest = ''] = text.split('@');
  const colon = reference.indexOf(':', reference.lastIndexOf('/'));
  return colon < 0
    ? { name: reference, tag: '', digest }
    : { name: reference.slice(0, colon), tag: reference.slice(colon + 1), digest };
}

/** A tag or a digest replaces both of the old ones, and a suffix counts only without them. */
function newImage(old: Node, entry: Node): Node {
  const given = (field: string) => (textAt(entry, field) ? entry.get(field) : undefined);
  const [newName, newTag, newDigest, suffix] = ['newName', 'newTag', 'digest', 'tagSuffix'].map(given);
  const image = splitImage(old.text);
  const version = newTag ?? newDigest ?? suffix;
  const tag = newTag || newDigest ? textAt(newTag) : image.tag + textAt(suffix);
  const digest = version ? textAt(newDigest) : image.digest;
  const text = `${newName?.text ?? image.name}${tag && ':'}${tag}${digest && '@'}${digest}`;
  return computed(text, version ?? newName ?? old, newName, old.traits?.unknown ? old : undefined);
}
