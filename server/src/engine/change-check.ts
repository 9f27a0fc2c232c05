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
import type { ChangeContext, ChangeRule } from '../rules/change/change-rule';
import { hasStoredObject, type EarlierObject } from '../rules/cluster/stored-object';
import type { Rule } from '../rules/rule';
import { messageOf } from '../text/wording';
import { NOTHING, type Outcome } from './finding';
import { ResourceRunner } from './resource-runner';
import { runAs } from './rule-runner';
import { ruleSet, Selection } from './rule-set';

/** Stands where a file's path would, for what is found in the change as a whole. */
export const THE_CHANGE = '/<change>';

export const checkChange = defineQuery('check the change', (db): Outcome => {
  const earlier = db.read(earlierSide)?.db;
  if (!earlier || !db.read(indexIsComplete) || db.get(changedFiles, '').length === 0) return NOTHING;
  const { rules } = db.read(ruleSet);
  try {
    const outcomes = [
      ...checkUpdates(db, earlier, rules),
      ...rules.filter(isChangeRule).flatMap((rule) => run(db, earlier, rule)),
    ];
    const gaps = db.get(hasBrokenFile, '') ? ['what is deleted, as a changed file is not well-formed'] : [];
    return { reports: outcomes.flatMap(({ reports }) => reports), notChecked: gaps };
  } catch (error) {
    return { reports: [], notChecked: [`what applying will do, as Kubeproof failed: ${messageOf(error)}`] };
  }
});

const isChangeRule = (rule: Rule): rule is ChangeRule => 'checkChange' in rule;

function run(db: Database, earlier: Database, rule: ChangeRule): Outcome[] {
  const outcomes: Outcome[] = [];
  const report: ChangeContext['report'] = (about, at, message, details) =>
    outcomes.push(
      concerning(
        about,
        runAs(rule, db, at.source.file, (add) => add(at, message, details)),
      ),
    );
  rule.checkChange({ db, earlier, report });
  return outcomes;
}

class UpdateRunner extends ResourceRunner {
  earlier: EarlierObject | undefined;
}

function checkUpdates(db: Database, earlier: Database, rules: readonly Rule[]): Outcome[] {
  // A cluster that is asked too knows better what it holds.
  const judges = rules.flatMap((rule) =>
    rule.subject === 'resource' &&
    rule.when === hasStoredObject &&
    !(clusterOf(db) && rule.id !== 'change/recreated-data')
      ? [rule]
      : [],
  );
  return db.get(changedDestinations, '').flatMap(({ pairs }) =>
    pairs.flatMap(({ before, after }) => {
      if (!before?.isWhole || !after?.isWhole || !isUpdatedInPlace(before, after)) return [];
      const { resource, deployer, destination } = after;
      const runner = new UpdateRunner(db, resource, after.scopeIn(db));
      runner.earlier = {
        twin: asStored(before.resource, resource.root, runner.schema),
        // Nothing says that a loose file was ever applied, nor that a Job or Pod that someone ran is still there.
        isAssumed: destination.is === 'file' || (!deployer && (resource.kind === 'Job' || resource.kind === 'Pod')),
        forcing: forcing(resource, deployer),
        loss: lossOf(earlier, before),
      };
      const selection = new Selection(judges.filter(({ kinds }) => kinds?.includes(resource.kind ?? '') ?? true));
      return concerning(
        after,
        runner.run(selection, () => resource.location),
      );
    }),
  );
}

function isUpdatedInPlace(before: Deployed, after: Deployed): boolean {
  const removesItself = before.resource.root.at('spec', 'ttlSecondsAfterFinished') !== undefined;
  return !before.isHashed && !after.isHashed && !removesItself && !mayLeaveAlone(after.resource, after.deployer);
}

function concerning(about: Deployed | undefined, outcome: Outcome): Outcome {
  if (!about) return outcome;
  const scope = about.destination.is === 'file' ? undefined : about.destination.name;
  return {
    ...NOTHING,
    reports: outcome.reports.map((report) => ({ ...report, scope, onBehalfOf: about.resource.home })),
  };
}
