// Units, builds and clusters are named by strings, which serve as keys of queries and stay the same across edits.
import { remember } from '../../util/memo';
import type { Part } from '../content';

/** A root's entry, which is a kustomization's file or a folder, and then a line for each deployer on the way down. */
export type UnitId = string;

/** A file that is built as it stands, which all units share that ask for it, or a part that one unit has changed. */
export type BuildId = string;

/** A root's folder and, for what it deploys to another cluster, a line that names that. */
export type ClusterId = string;

export const childId = (parent: UnitId, label: string): UnitId => `${parent}\n${label}`;

export function parentOf(unit: UnitId): UnitId | undefined {
  return unit.includes('\n') ? unit.slice(0, unit.lastIndexOf('\n')) : undefined;
}

export function buildId({ home, plan, chart, defaultNamespace = '' }: Part, unit: UnitId, position: number): BuildId {
  if (plan || chart) return [home, defaultNamespace, unit, position].join('\0');
  return defaultNamespace ? `${home}\0${defaultNamespace}` : home;
}

/** The same strings each time, which spares hashing them again as keys. */
export const partsOfId = remember(
  (id: BuildId): Readonly<{ home: string; defaultNamespace: string; unit?: UnitId; position: number }> => {
    const [home = '', defaultNamespace = '', unit, position] = id.split('\0');
    return { home, defaultNamespace, unit, position: Number(position) };
  },
);

export const homeOf = (id: BuildId): string => partsOfId(id).home;
