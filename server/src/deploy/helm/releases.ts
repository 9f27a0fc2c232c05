// The charts that HelmReleases and Applications deploy.
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { joinContents, NO_CONTENT, withParts, type Chart, type Content } from '../content';
import { isHelmRelease } from '../deployers';
import { textAt } from '../kustomize/trees';
import { entriesBelow } from '../sources/files';
import { contentAt, fluxPath } from '../sources/locate';
import { templatedObjects } from './chart-objects';
import { argoRelease } from './release/argo';
import { fluxRelease } from './release/flux';
import type { Finder, Release } from './release/model';

export function releaseOf(
  db: Database,
  deployer: Resource,
  { source, folder }: Chart,
  find: Finder,
): Release | undefined {
  return isHelmRelease(deployer) ? fluxRelease(db, deployer, folder, find) : argoRelease(db, deployer, source, folder);
}

interface Objects {
  readonly resources: readonly Resource[];
  /** It makes no other objects. */
  readonly isRendered: boolean;
}

/** The objects of a release, which join its cluster. Of a chart in the repository, only kinds and names are known. */
export function objectsOfRelease(db: Database, _deployer: Resource, { folder }: Chart): Objects {
  const templates = folder === undefined ? [] : entriesBelow(db, `${folder}/templates`, () => true);
  const files = templates.filter(({ isFolder }) => !isFolder);
  return { resources: files.flatMap(({ path }) => templatedObjects(db, path)), isRendered: false };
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
