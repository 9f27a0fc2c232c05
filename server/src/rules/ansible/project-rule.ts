// Rules that judge the playbooks, roles, templates and inventories of a workspace together.
import { ansibleKindOf, filesOfKind, roleOf } from '../../ansible/readers/project';
import type { Database } from '../../project/database';
import { folderOf, isWithin } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { append } from '../../util/grouping';
import { fileRule, type FileRule, type RuleContext, type RuleInfo } from '../rule';

export interface ProjectContext {
  readonly db: Database;
  readonly report: RuleContext['report'];
}

const isAnsibleFile = ({ db, file }: RuleContext): boolean => ansibleKindOf(db, file) !== undefined;

/** Runs once. Each file reports the findings that lie in it. */
export function projectRule({ check, ...info }: RuleInfo & { check(context: ProjectContext): void }): FileRule {
  const foundByFile = defineQuery(info.id, (db) => {
    const found = new Map<string, Parameters<RuleContext['report']>[]>();
    check({ db, report: (...finding) => append(found, db.get(reporterOf, finding[0].source.file), finding) });
    return found;
  });
  return fileRule({
    ...info,
    fileKinds: ['ini', 'vars', 'data'],
    when: (context) => context.once(isAnsibleFile),
    check({ db, file, report }) {
      for (const finding of db.get(foundByFile, undefined).get(file) ?? []) report(...finding);
    },
  });
}

/** Templates and some other files are not checked by themselves, so the nearest file that is speaks for them. */
const reporterOf = defineQuery('file that reports for another', (db, path: string): string => {
  const kind = ansibleKindOf(db, path);
  if (kind && filesOfKind(db, kind).includes(path)) return path;
  const files = (['tasks', 'playbook', 'vars'] as const).flatMap((each) => filesOfKind(db, each));
  for (let folder = roleOf(db, path) ?? folderOf(path); ; folder = folderOf(folder)) {
    const near = files.find((file) => isWithin(folder, file));
    if (near !== undefined || folder === folderOf(folder)) return near ?? path;
  }
});
