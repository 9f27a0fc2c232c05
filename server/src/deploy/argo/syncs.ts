// Argo CD's Application objects.
import type { Database } from '../../project/database';
import type { Node } from '../../text/tree';
import type { Resource } from '../../kubernetes/resource';
import { splitImage } from '../kustomize/images';
import { kustomizationIn } from '../kustomize/kustomization';
import { componentsOf, folderAt } from '../kustomize/sync-paths';
import type { Sync } from '../kustomize/syncs';
import { itemsAt } from '../kustomize/trees';

export function isArgoApplication({ kind, group }: Resource): boolean {
  return kind === 'Application' && group === 'argoproj.io';
}

/** One for each source that is a kustomization of this workspace. */
export function argoSyncs(db: Database, { root, isUnreadable }: Resource): Sync[] {
  const several = root.select('spec.sources[]');
  return (several.length > 0 ? several : root.select('spec.source')).flatMap((source) => {
    const folder = folderAt(db, source.get('path'), false);
    if (folder === undefined || db.get(kustomizationIn, folder) === undefined || source.get('plugin')) return [];
    const options = source.get('kustomize');
    const isRough =
      options !== undefined &&
      (isUnreadable || [options, options.get('patches'), options.get('components')].some((part) => part?.isUnknown));
    return { folder, source, changes: options ? changesOf(db, options, folder) : {}, isRough, isPresumed: true };
  });
}

function changesOf(db: Database, options: Node, folder: string): Sync['changes'] {
  const isSet = (name: string) => options.get(name)?.boolean === true;
  const reach = { includeSelectors: !isSet('labelWithoutSelector'), includeTemplates: isSet('labelIncludeTemplates') };
  return {
    namespace: options.get('namespace'),
    namePrefix: options.get('namePrefix'),
    nameSuffix: options.get('nameSuffix'),
    patches: itemsAt(options, 'patches'),
    components: componentsOf(db, options, folder),
    images: itemsAt(options, 'images').map(imageEntryOf),
    replicas: itemsAt(options, 'replicas'),
    labels: options.select('commonLabels').map((pairs) => ({ pairs, ...reach })),
  };
}

/** From `old=new:tag`, or `name:tag`. */
function imageEntryOf({ text }: Node): object {
  const [old = '', replacement = old] = text.split('=');
  const { name, tag, digest } = splitImage(replacement);
  return { name: splitImage(old).name, newName: name, newTag: tag, digest };
}
