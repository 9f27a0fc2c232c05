import { CONFIG_FILE_NAME, MISNAMED_CONFIG_FILE } from '../project/config-file';
import type { Database } from '../project/database';
import { folderEntries, textOf } from '../project/files';
import { configAt } from '../project/settings';
import { invalidConfig } from '../rules/kubeproof/invalid-config';
import { unknownRuleMessage } from '../rules/shared/rule-names';
import type { RuleInfo } from '../rules/rule';
import { show } from '../text/wording';
import type { Outcome } from './finding';
import { reportOnFile, runAs } from './rule-runner';

/** Other tools' files may have such a name too, so only one that holds nothing but our settings counts. */
export function checkMisnamedConfig(db: Database, file: string): Outcome | undefined {
  if (
    !MISNAMED_CONFIG_FILE.test(file) ||
    !textOf(db, file)?.includes(':') ||
    db.get(configAt, file).mistakes.length > 0
  )
    return undefined;
  return reportOnFile(
    invalidConfig,
    db,
    file,
    `These settings are not read. Rename the file to "${CONFIG_FILE_NAME}".`,
  );
}

export function checkConfig(db: Database, file: string, rules: readonly RuleInfo[]): Outcome {
  const { mistakes, ruleKeys, folders } = db.get(configAt, file);
  return runAs(invalidConfig, db, file, (report) => {
    for (const { at, message } of mistakes) report(at, message);
    for (const { name, key } of ruleKeys) {
      const message = unknownRuleMessage(name, rules);
      if (message) report(key, message);
    }
    for (const { node, path } of folders)
      if (!db.get(folderEntries, path)) report(node, `There is no folder ${show(node)} within the workspace.`);
  });
}
