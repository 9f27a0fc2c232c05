// Rules that judge the playbooks, roles, templates and inventories of a workspace together.
import { ansibleKindOf, filesOfKind, projectOf, roleOf, type Project } from '../../ansible/readers/project';
import type { Database } from '../../project/database';
import { folderOf, isWithin } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { groupBy } from '../../util/grouping';
import { fileRule, type FileRule, type RuleContext, type RuleInfo } from '../rule';
import { FILE_KINDS, type Report } from './inventory-rule';

export interface ProjectContext extends Project {
  readonly db: Database;
  readonly report: RuleContext['report'];
}

const isAnsibleFile = ({ db, file }: RuleContext): boolean => ansibleKindOf(db, file) !== undefined;

/** Runs once. Each file reports the findings that lie in it. */
export function projectRule({ check, ...info }: RuleInfo & { check(context: ProjectContext): void }): FileRule {
  const reportsByFile = defineQuery(info.id, (db) => {
    const reports: Report[] = [];
    check({ ...projectOf(db), db, report: (...report) => void reports.push(report) });
    return groupBy(reports, ([at]) => db.get(reporterFor, at.source.file));
  });
  return fileRule({
    ...info,
    fileKinds: FILE_KINDS,
    when: (context) => context.once(isAnsibleFile),
    check({ db, file, report }) {
      for (const finding of db.get(reportsByFile, undefined).get(file) ?? []) report(...finding);
    },
  });
}

/** Templates and some other files are not checked by themselves, so the nearest file that is reports for them. */
const reporterFor = defineQuery('file that reports for another', (db, path: string): string => {
  const kind = ansibleKindOf(db, path);
  if (kind && filesOfKind(db, kind).includes(path)) return path;
  const files = (['tasks', 'playbook', 'vars'] as const).flatMap((each) => filesOfKind(db, each));
  for (let folder = roleOf(db, path) ?? folderOf(path); ; folder = folderOf(folder)) {
    const near = files.find((file) => isWithin(folder, file));
    if (near !== undefined || folder === folderOf(folder)) return near ?? path;
  }
});
