// Tells an object that is renamed or moved from one that is removed.
import { deploysFiles, isHelmRelease } from '../deploy/deployers';
import type { Resource } from '../kubernetes/resource';
import { groupBy } from '../util/grouping';
import { rememberEach } from '../util/memo';
import type { Deployed } from './deployed';
import type { ChangedDestination } from './pairs';

/** What an object of the earlier side has become, if it is changed at all: itself, or a new one that takes its place. */
export function successorOf(change: ChangedDestination, object: Deployed): Deployed | undefined {
  return successorsIn(change).get(object);
}

/** The surer signs come first. Each must fit exactly one old and one new object of a kind. */
const SIGNS: readonly ((object: Deployed) => string | undefined)[] = [
  ({ resource }) => resource.name,
  ({ resource }) =>
    isHelmRelease(resource) ? (resource.root.at('spec', 'releaseName')?.text ?? resource.name) : undefined,
  ({ resource: { root } }) => (root.get('spec') ? JSON.stringify(root.get('spec')) : undefined),
  // Without their names, most deployers are alike.
  ({ resource }) =>
    deploysFiles(resource) ? undefined : JSON.stringify(resource.root.get('spec'))?.replaceAll(resource.name ?? '', ''),
  ({ resource }) => `${resource.file} ${subjectOf(resource) ?? ''}`,
  ({ resource, unit }) => (subjectOf(resource) === undefined ? undefined : `${unit?.label} ${subjectOf(resource)}`),
];

const successorsIn = rememberEach(({ pairs }: ChangedDestination): ReadonlyMap<Deployed, Deployed> => {
  const successors = new Map(pairs.flatMap(({ before, after }) => (before && after ? [[before, after] as const] : [])));
  const added = new Set(pairs.flatMap(({ before, after }) => (before ? [] : [after!])));
  for (const sign of SIGNS) {
    const keyOf = (object: Deployed) => sign(object)?.concat(` ${object.resource.group} ${object.resource.kind}`);
    const candidates = groupBy(added, keyOf);
    const removed = pairs.flatMap(({ before }) => (before && !successors.has(before) ? [before] : []));
    for (const [key, [old, other]] of groupBy(removed, keyOf)) {
      const [fresh, second] = candidates.get(key) ?? [];
      if (key === undefined || !fresh || other || second) continue;
      successors.set(old!, fresh);
      added.delete(fresh);
    }
  }
  return successors;
});

/** What it deploys, for deployers; for other kinds, nothing tells two apart. */
function subjectOf(resource: Resource): string | undefined {
  const paths = ['chart.spec.chart', 'chartRef.name', 'path', 'source.chart', 'source.path', 'names.kind'];
  const [subject] = paths.flatMap((path) => resource.root.select(`spec.${path}`));
  return subject?.text ?? (resource.kind === 'Namespace' ? undefined : '');
}
