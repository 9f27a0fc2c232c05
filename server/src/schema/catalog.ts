// The kinds of the operators that Kubeproof knows without a CRD in view.
import { onFirstUse } from '../libraries';
import { groupBy } from '../util/grouping';
import type { CatalogIndex, PackedGroup, Project } from './catalog-format';

export interface CatalogProject extends Project {
  readonly id: string;
}

export interface CatalogKind {
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  readonly project: CatalogProject;
  /** Each API version, such as `v1`, with the releases that serve it, as a bit mask over the project's. */
  readonly versions: ReadonlyMap<string, number>;
}

const index = onFirstUse(() => require('../../data/operators/index.json') as CatalogIndex);

export const catalogProjects = onFirstUse((): readonly CatalogProject[] =>
  Object.entries(index()).map(([id, project]) => ({ id, ...project })),
);

export const catalogKinds = onFirstUse((): readonly CatalogKind[] =>
  catalogProjects().flatMap((project) =>
    Object.entries(index()[project.id]!.kinds).map(([key, [plural, namespaced, versions]]) => {
      const [group = '', kind = ''] = key.split(' ');
      return { group, kind, plural, namespaced, project, versions: new Map(Object.entries(versions)) };
    }),
  ),
);

export const catalogGroups = onFirstUse((): ReadonlyMap<string, readonly CatalogKind[]> =>
  groupBy(catalogKinds(), ({ group }) => group),
);

export function catalogKind(group: string | undefined, kind: string | undefined): CatalogKind | undefined {
  const kinds = group?.includes('.') ? catalogGroups().get(group) : undefined;
  return kinds?.find((entry) => entry.kind === kind);
}

/** Each group's types are a file of their own, which is read on first use. */
export function packedGroupOf({ project, group }: CatalogKind): PackedGroup {
  const indexFile = require.resolve('../../data/operators/index.json');
  return require(indexFile.replace(/index\.json$/, `${project.id}/${group}.json`)) as PackedGroup;
}

export const newestOf = (releases: number): number => (releases === 0 ? 0 : 1 << (31 - Math.clz32(releases)));

export const allReleasesOf = ({ releases }: Project): number => (1 << releases.length) - 1;

/** The names of the releases in a bit mask, oldest first. */
export function releaseNames({ releases }: Project, mask: number): string[] {
  return releases.filter((_, position) => mask & (1 << position));
}

/** The versions of a kind that any of these releases serves. */
export function versionsServed({ versions }: CatalogKind, releases: number): string[] {
  return [...versions].flatMap(([version, servedIn]) => (servedIn & releases ? version : []));
}
