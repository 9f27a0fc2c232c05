// A patch pairs containers by name, so one with a wrong name is added beside the container that it was meant to change.
import { Resource } from '../../kubernetes/resource';
import { podTemplateOf } from '../../kubernetes/workloads/pods';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { textAt } from '../trees';
import { Builder } from './builder';
import { splitImage } from './images';

/** One without an image is left to the rule for required fields. */
export function reportMisnamedContainers(builder: Builder, before: Node, after: Node, patch: Node): void {
  const patched = containersOf(patch);
  if (patched.length === 0) return;
  const [old, fresh] = [containersOf(before), containersOf(after)];
  if (old.some((container) => container.get('name')?.isUnknown)) return;
  const untouched = old.filter((container) => isIn(fresh, container) && !isIn(patched, container));
  for (const added of patched.filter((container) => !isIn(old, container) && changesOnlyImageAndSize(container))) {
    const at = added.get('name');
    const meant = untouched.find((container) => repositoryOf(container) === repositoryOf(added))?.get('name');
    if (!at?.string || !meant) continue;
    const message = `No container is named ${show(at)}, so this patch adds a second one with the same image. Did you mean ${show(meant)}?`;
    const related = [{ at: meant, message: 'The container with that image' }];
    builder.report('no match', at, message, { severity: 'warning', meant: meant.text, related });
  }
}

function containersOf(root: Node): Node[] {
  return podTemplateOf(new Resource(root))?.select('spec.containers[]') ?? [];
}

function isIn(others: readonly Node[], container: Node): boolean {
  return others.some((other) => textAt(other, 'name') === textAt(container, 'name'));
}

/** A second container of one image needs a command or settings of its own. */
function changesOnlyImageAndSize(container: Node): boolean {
  return (
    container.get('image') !== undefined &&
    container.fields.every(({ name }) => ['name', 'image', 'imagePullPolicy', 'resources'].includes(name))
  );
}

function repositoryOf(container: Node): string {
  return splitImage(textAt(container, 'image')).name;
}
