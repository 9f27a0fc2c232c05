// What a Flux Kustomization deploys.
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { rootOf } from '../../project/files';
import { relativePath } from '../../project/paths';
import { derive, withChildren, withField } from '../../text/derive';
import type { Node } from '../../text/tree';
import { unknownContent, withParts, type Content } from '../content';
import { changesAnything, withChanges, type Changes } from '../kustomize/edits';
import { kustomizationIn, locate, planOf, type Plan } from '../kustomize/kustomization';
import { committedBelow, isLeftOutByFlux } from '../sources/files';
import { originInGenerator, sourcesNamedBy } from '../sources/flux-sources';
import { contentAt, fluxPath } from '../sources/locate';
import { changeAt, itemsAt, textAt, withFields } from '../trees';

export function contentOfKustomization(db: Database, { root, file, isUnreadable }: Resource): Content {
  const spec = root.get('spec');
  const reference = spec?.get('sourceRef');
  if (!spec || !reference) return unknownContent(spec ?? root, 'a source that is not named');
  const at = spec.get('path') ?? spec;
  const isGenerated = textAt(reference, 'kind') === 'ExternalArtifact' && sourcesNamedBy(db, reference).length > 0;
  if (isGenerated && !originInGenerator(db, reference, at.text))
    return unknownContent(at, 'an artifact that is put together from several places', rootOf(db, file));
  return contentAt(db, fluxPath(db, reference, at), (folder, top) => {
    const home = db.get(kustomizationIn, folder);
    const changes = changesOf(db, spec, folder);
    const isApproximate =
      isUnreadable ||
      spec.get('patchesStrategicMerge') !== undefined ||
      ['patches', 'components'].some((name) => spec.get(name)?.isUnknown);
    const isEdited =
      changesAnything(changes) || ['images', 'postBuild', 'commonMetadata'].some((name) => spec.get(name));
    if (home !== undefined && !isEdited && !isApproximate) return withParts({ home });
    const resources = home === undefined ? generatedResources(db, folder, fluxFilter(db, reference, top)) : [];
    const generated = { folder, file, root: derive({ resources }, at.focus), isApproximate: false };
    const plan = withChanges((home && db.get(planOf, home)) || generated, changes, spec, isApproximate);
    return withParts({ home: home ?? file, plan: withImages(plan, spec.get('images')) });
  });
}

function changesOf(db: Database, spec: Node, folder: string): Changes {
  const skipsMissing = spec.get('ignoreMissingComponents')?.boolean === true;
  return {
    namespace: spec.get('targetNamespace'),
    namePrefix: spec.get('namePrefix'),
    nameSuffix: spec.get('nameSuffix'),
    patches: itemsAt(spec, 'patches'),
    components: itemsAt(spec, 'components').filter(
      (entry) => !skipsMissing || locate(db, folder, entry).is !== 'missing',
    ),
  };
}

/** An entry is merged into the kustomization's own of that name, where tag and digest count as one field. */
function withImages(plan: Plan, images: Node | undefined): Plan {
  if (!images?.items.length) return plan;
  const entries = [...itemsAt(plan.root, 'images')];
  for (const entry of images.items) {
    const position = entries.findIndex((own) => textAt(own, 'name') === textAt(entry, 'name'));
    const own = entries[position];
    const setsVersion = entry.get('newTag') ?? entry.get('digest');
    const kept = own?.fields.filter(({ name }) => !setsVersion || (name !== 'newTag' && name !== 'digest'));
    if (own && kept) entries[position] = withFields(withChildren(own, kept), entry.fields);
    else entries.push(entry);
  }
  return { ...plan, root: withField(plan.root, 'images', derive(entries, images.focus)) };
}

/** Flux sets these last, and on the object's own metadata only. */
export function withCommonMetadata(root: Node, { root: deployer }: Resource): Node {
  for (const pairs of deployer.at('spec', 'commonMetadata')?.fields ?? []) {
    if (pairs.kind !== 'map' || (pairs.name !== 'labels' && pairs.name !== 'annotations')) continue;
    root = changeAt(root, ['metadata', pairs.name], (old) => withFields(old ?? pairs, pairs.fields), pairs);
  }
  return root;
}

/** What Flux lists for a folder without a kustomization: every YAML file below it, and as a whole each subfolder that has one. */
function generatedResources(db: Database, folder: string, isKept: (file: string) => boolean): string[] {
  const isWhole = (path: string) => db.get(kustomizationIn, path) !== undefined;
  return committedBelow(db, folder, (path) => !isWhole(path))
    .filter(({ path, isFolder }) => (isFolder ? isWhole(path) : /\.ya?ml$/.test(path)))
    .filter(({ path, isFolder }) => isKept(isFolder ? db.get(kustomizationIn, path)! : path))
    .map(({ path }) => relativePath(folder, path));
}

/** Whether a file is in the artifact of a source. Where several sources have that name, it is enough that one keeps it. */
export function fluxFilter(db: Database, reference: Node, top: string): (file: string) => boolean {
  const lists = sourcesNamedBy(db, reference).map(({ root }) => root.at('spec', 'ignore')?.string);
  return (file) =>
    (lists.length > 0 ? lists : [undefined]).some((patterns) => !isLeftOutByFlux(db, top, file, patterns));
}
