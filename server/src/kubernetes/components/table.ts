// The flags, feature gates and admission plugins that each release's components take.
import { onFirstUse } from '../../libraries';
import { defineInput } from '../../project/query';
import type { ComponentTable, Section, State } from './table-format';

export const componentTable = onFirstUse(() => require('../../../data/components.json') as ComponentTable);

/** The release that an upgrade leads to. It counts in place of the one that a file installs. */
export const plannedRelease = defineInput<string | undefined>('release of a planned upgrade', undefined);

/** A name's state in each release of the table; undefined for one that no release is known to have had. */
export function historyOf(section: Section, name: string): State[] | undefined {
  const rows = componentTable().sections[section];
  return Object.hasOwn(rows, name) ? (rows[name]!.split('') as State[]) : undefined;
}

export function namesIn(section: Section, release: string): string[] {
  const { releases, sections } = componentTable();
  const index = releases.indexOf(release);
  return Object.keys(sections[section]).filter((name) => sections[section][name]![index] !== '-');
}
