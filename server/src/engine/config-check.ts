import type { Database } from '../project/database';
import { folderEntries } from '../project/files';
import { configAt } from '../project/settings';
import { invalidConfig } from '../rules/kubeproof/invalid-config';
import { unknownRuleMessage } from '../rules/names';
import type { RuleInfo } from '../rules/rule';
import { show } from '../text/wording';
import type { Outcome } from './finding';
import { runAs } from './rule-runner';

export function checkConfig(db: Database, file: string, rules: readonly RuleInfo[]): Outcome {
  const { mistakes, ruleKeys, folders } = db.get(configAt, file);
  return runAs(invalidConfig, db, file, (report) => {
    for (const { at, message } of mistakes) report(at, message);
    for (const { name, key } of ruleKeys) {
      const message = unknownRuleMessage(name, rules);
      if (message) report(key, message);
    }
    for (const { node, path } of folders) if (!db.get(folderEntries, path)) report(node, `There is no folder ${show(node)} within the workspace.`);
  });
}
