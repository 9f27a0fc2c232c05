import { append } from '../../util/grouping';
import type { Resource } from '../resource';
import { keysOf } from './keys';
import { found, Scope, type Match, type Placement } from './scope';

/** A scope whose members are all known: an overlay as built, a rendered chart, a cluster. */
export class ClosedScope extends Scope {
  readonly placements: readonly Placement[];
  private resourcesByKey: Map<string, Resource[]> | undefined;

  constructor(
    readonly name: string | undefined,
    readonly resources: readonly Resource[],
  ) {
    super();
    this.placements = resources.map((resource) => ({ resource, scopeIn: () => this }));
  }

  override companions(): readonly Resource[] {
    return this.resources;
  }

  nearest(key: string, accepts: (candidate: Resource) => boolean): Match {
    return found((this.resourcesByKey ??= groupByKey(this.resources)).get(key)?.filter(accepts) ?? []);
  }
}

export function groupByKey(resources: readonly Resource[]): Map<string, Resource[]> {
  const table = new Map<string, Resource[]>();
  for (const resource of resources) for (const key of keysOf(resource)) append(table, key, resource);
  return table;
}
