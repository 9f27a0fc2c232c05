// The charts that HelmReleases and Applications deploy.
import type { Resource } from '../../../kubernetes/resource';
import type { Database } from '../../../project/database';
import { folderOf } from '../../../project/paths';
import type { Node } from '../../../text/tree';
import { joinContents, NO_CONTENT, withParts, type Chart, type Content } from '../../content';
import { isHelmRelease } from '../../deployers';
import { Builder } from '../../kustomize/builder';
import { specsFor } from '../../kustomize/field-specs';
import { setImage } from '../../kustomize/images';
import { builtObjectOf, type BuiltObject } from '../../kustomize/object';
import { applyPatchEntry } from '../../kustomize/patches';
import { committedBelow } from '../../sources/files';
import { contentAt, fluxPath } from '../../sources/locate';
import { itemsAt, textAt } from '../../trees';
import { withDefaultNamespace } from '../../units/members';
import { templatedObjects } from '../chart/templated-objects';
import { givenValuesOf } from '../values/given';
import { argoRelease } from './argo';
import { fluxRelease } from './flux';
import type { Finder, Release } from './model';
import { definitionsOf, renderedObjectsOf } from './rendered';

export function releaseOf(db: Database, deployer: Resource, chart: Chart, find: Finder): Release | undefined {
  return isHelmRelease(deployer) ? fluxRelease(db, deployer, chart, find) : argoRelease(db, deployer, chart);
}

interface Objects {
  readonly objects: readonly BuiltObject[];
  /** It makes no other objects. */
  readonly isRendered: boolean;
}

/** They join its cluster. Until it is rendered, these are its CRDs and, for a chart in the repository, kinds and names. */
export function objectsOfRelease(db: Database, release: Release | undefined, folder = release?.folder): Objects {
  const definitions = release ? definitionsOf(db, release) : [];
  const rendered = release && db.get(renderedObjectsOf, release);
  if (!rendered) {
    const templates = folder === undefined ? [] : committedBelow(db, `${folder}/templates`, () => true);
    const outlines = templates.flatMap(({ path, isFolder }) => (isFolder ? [] : templatedObjects(db, path)));
    return { objects: [...definitions, ...outlines.map(builtObjectOf)], isRendered: false };
  }
  const { namespace, postRenderers = [] } = release;
  const objects = postRenderers
    .reduce((all, each) => postRendered(db, all, each), rendered)
    .map((object) => (namespace ? withDefaultNamespace(object, namespace) : object));
  return { objects: [...definitions, ...objects], isRendered: !db.get(givenValuesOf, release)!.isPartial };
}

function postRendered(db: Database, objects: readonly BuiltObject[], root: Node): BuiltObject[] {
  const { file } = root.source;
  const builder = new Builder(db, { root, file, folder: folderOf(file), isApproximate: false });
  builder.objects = [...objects];
  for (const entry of itemsAt(root, 'patches')) applyPatchEntry(builder, entry);
  for (const entry of itemsAt(root, 'images')) setImage(builder, entry, specsFor('images', []));
  if (builder.problems.length > 0 || root.fields.some(({ name }) => name !== 'patches' && name !== 'images'))
    builder.doubt();
  return builder.objects;
}

export function contentOfHelmRelease(db: Database, { root, file }: Resource): Content {
  const source = root.get('spec');
  if (!source) return NO_CONTENT;
  const withChart = (folder?: string) => withParts({ home: file, chart: { source, folder } });
  const [reference, path] = [source.at('chart', 'spec', 'sourceRef'), source.at('chart', 'spec', 'chart')];
  if (!reference || !path || textAt(reference, 'kind') !== 'GitRepository' || path.text.endsWith('.tgz'))
    return withChart();
  const local = contentAt(db, fluxPath(db, reference, path), withChart);
  return local.parts.length > 0 ? local : joinContents([withChart(), { ...local, unknowns: [] }]);
}
