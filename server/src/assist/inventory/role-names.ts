// The names that the roles and plays of some hosts read.
import { placeOfVars } from '../../ansible/inventory/vars-files';
import type { Read } from '../../ansible/jinja/reads';
import { isMagicVariable } from '../../ansible/playbooks/host-state';
import { allPlayRuns, taskFilesIn, type PlayRun } from '../../ansible/playbooks/playbook-run';
import { projectOf, roleOf } from '../../ansible/readers/project';
import type { Database } from '../../project/database';
import { baseName } from '../../project/paths';
import type { Completion } from '../assistant';

/** For the hosts that get the variables of `owner`, a group or a host; or those of a vars file. */
export function namesReadFor(
  db: Database,
  file: string,
  owner = placeOfVars(file)?.name ?? 'all',
): Omit<Completion, 'replaces'>[] {
  const isForOwner = ({ groups, hosts, play }: PlayRun) =>
    groups.has(owner) ||
    hosts.includes(owner) ||
    play.select('vars_files[]').some(({ text }) => text.includes(`_vars/${owner}`));
  const taskFiles = taskFilesIn(allPlayRuns(db).filter(isForOwner));
  const roles = new Set([...taskFiles].map((path) => roleOf(db, path)));
  const { files, definitions } = projectOf(db);
  const readers = new Map<string, Set<string>>();
  for (const [path, { mentions }] of files) {
    const role = roleOf(db, path);
    if (role === undefined ? !taskFiles.has(path) : !roles.has(role)) continue;
    const isForInventories = ({ name }: Read) =>
      !isMagicVariable(name) && name !== 'item' && !definitions.get(name)?.some(({ isRunTime }) => isRunTime);
    for (const { name } of mentions.reads.filter(isForInventories))
      readers.set(name, (readers.get(name) ?? new Set<string>()).add(baseName(role ?? path)));
  }
  return [...readers].map(([label, by]) => ({ label, kind: 'variable', detail: `read by ${[...by].join(', ')}` }));
}
