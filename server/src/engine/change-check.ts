// What is checked on behalf of the change since the earlier side.
import { changedFiles } from '../changes/changed-files';
import { lossOf } from '../changes/data';
import { hasBrokenFile } from '../changes/deletions';
import type { Deployed } from '../changes/deployed';
import { changedDestinations } from '../changes/pairs';
import { forcing, mayLeaveAlone } from '../changes/policies';
import { asStored } from '../changes/stored';
import { clusterOf } from '../kubernetes/cluster/questions';
import type { Database } from '../project/database';
import { earlierSide } from '../project/earlier-side';
import { indexIsComplete } from '../project/files';
import { defineQuery } from '../project/query';
import type { ChangeRule } from '../rules/change/change-rule';
import { recreatedData } from '../rules/change/recreated-data';
import { hasStoredObject, type EarlierObject } from '../rules/cluster/stored-object';
import type { Rule } from '../rules/rule';
import { messageOf } from '../text/wording';
import { NOTHING, type Outcome, type Report } from './finding';
import { ResourceRunner } from './resource-runner';
import { runAs } from './rule-runner';
import { ruleSet, RuleSet } from './rule-set';

/** Stands where a file's path would, for what is found in the change as a whole. */
export const THE_CHANGE = '/<change>';

export const checkChange = defineQuery('check the change', (db): Outcome => {
  const earlier = db.read(earlierSide)?.db;
  if (!earlier || !db.read(indexIsComplete) || db.get(changedFiles, '').length === 0) return NOTHING;
  const { rules } = db.read(ruleSet);
  try {
    const reports = [
      ...checkUpdates(db, earlier, rules),
      ...rules.filter(isChangeRule).flatMap((rule) => runChangeRule(db, earlier, rule)),
    ];
    const gaps = db.get(hasBrokenFile, '') ? ['what is deleted, as a changed file is not well-formed'] : [];
    return { reports, notChecked: gaps };
  } catch (error) {
    return { reports: [], notChecked: [`what applying will do, as Kubeproof failed: ${messageOf(error)}`] };
  }
});

const isChangeRule = (rule: Rule): rule is ChangeRule => 'checkChange' in rule;

function runChangeRule(db: Database, earlier: Database, rule: ChangeRule): Report[] {
  const reports: Report[] = [];
  rule.checkChange({
    db,
    earlier,
    report(about, at, message, details) {
      const outcome = runAs(rule, db, at.source.file, (report) => report(at, message, details));
      reports.push(...(about ? reportsAbout(about, outcome) : outcome.reports));
    },
  });
  return reports;
}

class UpdateRunner extends ResourceRunner {
  earlier: EarlierObject | undefined;
}

function checkUpdates(db: Database, earlier: Database, rules: readonly Rule[]): Report[] {
  // A cluster that is asked too knows better what it holds, but only the files tell what a deployer will force.
  const updateRules = new RuleSet(
    rules.filter(
      (rule) => 'when' in rule && rule.when === hasStoredObject && (!clusterOf(db) || rule.id === recreatedData.id),
    ),
  );
  return db.get(changedDestinations, '').flatMap(({ pairs }) =>
    pairs.flatMap(({ before, after }) => {
      if (!before?.isWhole || !after?.isWhole || !isUpdatedInPlace(before, after)) return [];
      const { resource, deployer, destination } = after;
      const runner = new UpdateRunner(db, resource, after.scopeIn(db));
      runner.earlier = {
        existing: asStored(before.resource, resource.root, runner.schema),
        // Nothing says that a loose file was ever applied, nor that a Job or Pod that someone ran is still there.
        isAssumed: destination.is === 'file' || (!deployer && (resource.kind === 'Job' || resource.kind === 'Pod')),
        forcing: forcing(resource, deployer),
        loss: lossOf(earlier, before),
      };
      const outcome = runner.run(updateRules.forResource(resource.kind ?? ''), () => resource.location);
      return reportsAbout(after, outcome);
    }),
  );
}

function isUpdatedInPlace(before: Deployed, after: Deployed): boolean {
  const removesItself = before.resource.root.at('spec', 'ttlSecondsAfterFinished') !== undefined;
  return (
    !before.resource.isHashed &&
    !after.resource.isHashed &&
    !removesItself &&
    !mayLeaveAlone(after.resource, after.deployer)
  );
}

function reportsAbout({ destination, resource }: Deployed, { reports }: Outcome): Report[] {
  const scope = destination.is === 'file' ? undefined : destination.name;
  return reports.map((report) => ({ ...report, scope, onBehalfOf: resource.home }));
}
