// Which rules run on what. Each subject is a query of its own, so an edit reruns only the subjects that read it.
import { roleOf, type DocumentRole } from '../kubernetes/classify';
import { scopeWithCluster } from '../kubernetes/cluster/cluster-scope';
import { headerlessDocumentsFrom } from '../deploy/scopes/headerless';
import { documentsFrom, placementsFrom } from '../deploy/scopes/placements';
import type { Placement } from '../kubernetes/scope/scope';
import { CONFIG_FILE_NAME } from '../project/config-file';
import type { Database } from '../project/database';
import { fileKind } from '../project/documents';
import { CLUSTER_FOLDER, fileContent } from '../project/files';
import { baseName } from '../project/paths';
import { defineQuery } from '../project/query';
import { isIgnored } from '../project/settings';
import { ruleFailed } from '../rules/kubeproof/rule-failed';
import { unreadable } from '../rules/kubeproof/unreadable';
import type { DocumentContext } from '../rules/rule';
import { messageOf } from '../text/wording';
import { isSound, type YamlDocument } from '../text/yaml/document';
import { withChartFaultsOnReleases } from './chart-faults';
import { withChartValues } from './chart-values';
import { checkLiveObjects } from './cluster-check';
import { checkConfig, checkMisnamedConfig } from './config-check';
import { joinOutcomes, NOTHING, type Outcome } from './finding';
import { ResourceRunner } from './resource-runner';
import { reportOnFile, RuleRunner, topOf } from './rule-runner';
import { ruleSet } from './rule-set';
import { suppressionsAsUnused } from './suppressions';
import { withNotesIfUndeployed } from './undeployed';

/** Everything that is checked on behalf of a file. The reports may lie in other files. */
export const checkFile = defineQuery('check a file', (db, path: string): Outcome => {
  if (path === CLUSTER_FOLDER) return checkLiveObjects(db);
  const content = db.get(fileContent, path);
  if (content === undefined) return NOTHING;
  if (typeof content !== 'string')
    return reportOnFile(unreadable, db, path, `This was not checked: ${content.reason}.`);
  try {
    if (baseName(path) === CONFIG_FILE_NAME) return checkConfig(db, path, db.read(ruleSet).rules);
    if (isIgnored(db, path)) return NOTHING;
    return checkMisnamedConfig(db, path) ?? checkContent(db, path, content);
  } catch (error) {
    const outcome = reportOnFile(ruleFailed, db, path, `This file could not be checked: ${messageOf(error)}`);
    return { ...outcome, notChecked: ['files on which Kubeproof failed'] };
  }
});

function checkContent(db: Database, path: string, content: string): Outcome {
  const rules = db.read(ruleSet);
  const outcome = joinOutcomes([
    suppressionsAsUnused(db, path, content, rules.rules),
    // The document of a listed file is met again from each overlay, so even a single run keeps its outcome.
    ...documentsFrom(db, path).map((document) =>
      document.source.file === path ? db.getOnce(checkDocument, document) : db.get(checkDocument, document),
    ),
    ...headerlessDocumentsFrom(db, path).map((document) => runOnDocument(db, document, 'headerless')),
    ...placementsFrom(db, path).map((placement) => db.getOnce(checkPlacement, placement)),
    new RuleRunner(db, path).run(rules.forFile(fileKind(db, path)), () => topOf(path)),
  ]);
  return withNotesIfUndeployed(db, path, withChartValues(db, path, withChartFaultsOnReleases(db, outcome)));
}

const checkDocument = defineQuery('check a document', (db, document: YamlDocument) =>
  runOnDocument(db, document, roleOf(document)),
);

function runOnDocument(db: Database, document: YamlDocument, role: DocumentRole): Outcome {
  const rules = db.read(ruleSet);
  return new DocumentRunner(db, document, role).run(
    (isSound(document) ? rules.forDocument : rules.forUnsoundDocument)(role),
    () => document.root?.focus ?? document.source.span(0, 0),
  );
}

const checkPlacement = defineQuery('check an object in a scope', (db, placement: Placement): Outcome => {
  const { resource } = placement;
  if (resource.isUnreadable) return { ...NOTHING, objects: 1 };
  const rules = db.read(ruleSet);
  const selection = (placement.isFragment ? rules.forFragment : rules.forResource)(resource.kind ?? '');
  const runner = new ResourceRunner(db, resource, scopeWithCluster(db, placement.scopeIn(db)), placement.isFragment);
  const { reports, notChecked } = runner.run(selection, () => resource.location);
  const isInFull = !placement.isFragment && runner.schema !== undefined && notChecked.length === 0;
  return { reports, notChecked, objects: 1, objectsInFull: isInFull ? 1 : 0 };
});

class DocumentRunner extends RuleRunner implements DocumentContext {
  constructor(
    db: Database,
    readonly document: YamlDocument,
    readonly role: DocumentRole,
  ) {
    super(db, document.source.file);
  }
}
