// Flux's source objects, as they are written anywhere in the workspace.
import { writtenResources, type Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { foldersUpToRoot, rootOf } from '../../project/files';
import { baseName, foldersAbove, isWithin, joinPath } from '../../project/paths';
import { defineIndex, defineQuery } from '../../project/query';
import type { Node } from '../../text/tree';
import { append } from '../../util/grouping';
import { rememberEach } from '../../util/memo';
import { textAt } from '../trees';

const INCLUDES = 'includes';
const SOURCE_GROUPS = ['source.toolkit.fluxcd.io', 'source.extensions.fluxcd.io'];

const sources = defineIndex<Resource>('Flux sources', (db, file) =>
  db
    .get(writtenResources, file)
    .filter(({ group = '' }) => SOURCE_GROUPS.includes(group))
    .flatMap((item) => {
      const { kind, name, root } = item;
      const made = root.select('spec.artifacts[].name').map(({ text }) => `ExternalArtifact ${text}`);
      const keys = [`${kind} ${name}`, ...made, ...(root.at('spec', 'include') ? [INCLUDES] : [])];
      return keys.map((key) => ({ key, item }));
    }),
);

/** Every cluster of a fleet has a source of the same name. */
const byFolderAbove = rememberEach((all: readonly Resource[]) => {
  const below = new Map<string, Resource[]>();
  for (const source of all) for (const folder of foldersAbove(source.file)) append(below, folder, source);
  return below;
});

/** Of those that a `sourceRef` may mean, the ones that lie nearest to it. */
export function sourcesNamedBy(db: Database, reference: Node): readonly Resource[] {
  const all = db.lookUp(sources, `${textAt(reference, 'kind')} ${textAt(reference, 'name')}`);
  if (all.length === 0) return all;
  const below = byFolderAbove(all);
  const nearest = foldersUpToRoot(db, reference.source.file).find((folder) => below.has(folder));
  return nearest === undefined ? [] : below.get(nearest)!;
}

/** Whether a GitRepository's `include` copies another source's files to this path. */
export const isIncludedPath = defineQuery('path that a source includes', (db, path: string): boolean =>
  db
    .lookUp(sources, INCLUDES)
    .flatMap(({ root }) => root.select('spec.include[]'))
    .map((entry) => textAt(entry, 'toPath') || textAt(entry, 'repository', 'name'))
    .some((to) => isWithin(joinPath(rootOf(db, path), to), path)),
);

/** Where an ArtifactGenerator takes a path of its artifact from: an entry of its `sources`, and the path there. */
export function originInGenerator(db: Database, reference: Node, path: string): [Node, string] | undefined {
  const spec = sourcesNamedBy(db, reference)[0]?.root.get('spec');
  const artifact = spec?.select('artifacts[]').find((each) => textAt(each, 'name') === textAt(reference, 'name'));
  const wanted = joinPath('/', path);
  for (const copy of (artifact?.select('copy[]') ?? []).toReversed()) {
    const [, alias, from = '', glob] = /^@([^/]+)\/([^*]*\/|)(\*\*)?$/.exec(textAt(copy, 'from')) ?? [];
    const source = spec?.select('sources[]').find((each) => textAt(each, 'alias') === alias);
    const to = joinPath('/', textAt(copy, 'to').replace('@artifact', ''));
    // Without `**` the folder itself is copied, and a path to the one that holds it builds the same.
    const copied = glob || wanted === to ? to : joinPath(to, baseName(from.slice(0, -1)));
    if (source && isWithin(copied, wanted)) return [source, joinPath(`./${from}`, `./${wanted.slice(copied.length)}`)];
  }
  return undefined;
}
