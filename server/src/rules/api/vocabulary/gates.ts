import { nameOf } from '../../../schema/walk';
import { before, doubtfully, regardless } from './conditions';
import type { Constraint } from './constraint';

/**
 * For one of several fields of which a map must have one. Before `release` the server drops it unless `gate` is on,
 * and then misses the `others`.
 */
export function lostWithoutGate(gate: string, release: string, others: readonly string[]): Constraint {
  const refuseIfAlone: Constraint = (site, judge) => {
    if (others.some((name) => site.parent!.node.get(name))) return;
    const demand = `${nameOf(site)} needs the feature gate ${gate}, which is off by default before ${release}`;
    judge.refuse('conflict', site, demand, { at: site.node.key });
  };
  return regardless(before(release, doubtfully('It passes where that gate is on.', refuseIfAlone)));
}
