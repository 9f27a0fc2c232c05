// Which rules run on what. Each subject is a query of its own, so an edit reruns only the subjects that read it.
import { kubernetesDocuments, roleOf, type DocumentRole } from '../kubernetes/classify';
import { placementsFrom } from '../kubernetes/placements';
import { targetRelease, type TargetRelease } from '../kubernetes/release';
import type { Resource } from '../kubernetes/resource';
import { schemaOf } from '../kubernetes/resource-schema';
import type { Placement, Scope } from '../kubernetes/scope';
import { CONFIG_FILE_NAME } from '../project/config-file';
import type { Database } from '../project/database';
import { fileKind, type FileKind } from '../project/documents';
import { fileContent } from '../project/files';
import { baseName } from '../project/paths';
import { defineInput, defineQuery } from '../project/query';
import { isIgnored } from '../project/settings';
import { allRules } from '../rules';
import { ruleFailed } from '../rules/kubeproof/rule-failed';
import { unreadable } from '../rules/kubeproof/unreadable';
import type { DocumentContext, DocumentRule, FileRule, ResourceContext, ResourceRule, Rule, RuleInfo } from '../rules/rule';
import type { Schema } from '../schema/schema';
import { sitesOf, type Site } from '../schema/walk';
import { messageOf } from '../text/wording';
import { isSound, type YamlDocument } from '../text/yaml/document';
import { checkConfig } from './config-check';
import { joinOutcomes, NOTHING, type Outcome } from './finding';
import { RuleRunner, runAs, topOf } from './rule-runner';
import { suppressionsAsUnused } from './suppressions';

/** Rules, sorted by what they run on. */
export class RuleSet {
  private readonly selections = new Map<string, readonly Rule[]>();

  constructor(readonly rules: readonly Rule[]) {}

  forResource(kind = ''): readonly ResourceRule[] {
    return this.select(`resource ${kind}`, (rule) => rule.subject === 'resource' && (rule.kinds?.includes(kind) ?? true));
  }

  forDocument(role: DocumentRole, sound: boolean): readonly DocumentRule[] {
    return this.select(`document ${role} ${sound}`, (rule) => rule.subject === 'document' && (sound || rule.acceptsUnsound === true) && (rule.roles?.includes(role) ?? role !== 'other'));
  }

  forFile(kind: FileKind): readonly FileRule[] {
    return this.select(`file ${kind}`, (rule) => rule.subject === 'file' && rule.fileKinds.includes(kind));
  }

  private select<Selected extends Rule>(key: string, applies: (rule: Rule) => boolean): readonly Selected[] {
    let selection = this.selections.get(key);
    if (!selection) this.selections.set(key, (selection = this.rules.filter(applies)));
    return selection as readonly Selected[];
  }
}

export const ruleSet = defineInput('rules', new RuleSet(allRules));

/** Everything that is checked on behalf of a file. The reports may lie in other files. */
export const checkFile = defineQuery('check a file', (db, path: string): Outcome => {
  const content = db.get(fileContent, path);
  if (content === undefined) return NOTHING;
  if (typeof content !== 'string') return aboutFile(db, path, unreadable, `This was not checked: ${content.reason}.`);
  try {
    if (baseName(path) === CONFIG_FILE_NAME) return checkConfig(db, path, db.read(ruleSet).rules);
    if (isIgnored(db, path)) return NOTHING;
    return joinOutcomes([
      suppressionsAsUnused(db, path, content, db.read(ruleSet).rules),
      ...kubernetesDocuments(db, path).map((document) => db.get(checkDocument, document)),
      ...placementsFrom(db, path).map((placement) => db.get(checkPlacement, placement)),
      new RuleRunner(db, path).run(db.read(ruleSet).forFile(fileKind(db, path)), () => topOf(path)),
    ]);
  } catch (error) {
    return aboutFile(db, path, ruleFailed, `This file could not be checked: ${messageOf(error)}`);
  }
});

const checkDocument = defineQuery('check a document', (db, document: YamlDocument) => {
  const runner = new DocumentRunner(db, document);
  return runner.run(db.read(ruleSet).forDocument(runner.role, isSound(document)), () => document.root?.focus ?? document.source.span(0, 0));
});

const checkPlacement = defineQuery('check an object in a scope', (db, placement: Placement) => {
  const { resource } = placement;
  if (resource.isUnreadable) return NOTHING;
  return new ResourceRunner(db, resource, placement.scopeIn(db)).run(db.read(ruleSet).forResource(resource.kind), () => resource.location);
});

class DocumentRunner extends RuleRunner implements DocumentContext {
  readonly role: DocumentRole;

  constructor(db: Database, readonly document: YamlDocument) {
    super(db, document.source.file);
    this.role = roleOf(document);
  }
}

class ResourceRunner extends RuleRunner implements ResourceContext {
  readonly release: TargetRelease;
  readonly schema: Schema | undefined;
  readonly sites: readonly Site[];

  constructor(db: Database, readonly resource: Resource, readonly scope: Scope) {
    super(db, resource.file);
    this.scopeName = scope.name;
    this.release = targetRelease(this.settings);
    this.schema = schemaOf(db, resource, this.release);
    this.sites = this.schema ? sitesOf(resource.root, this.schema) : [];
  }
}

function aboutFile(db: Database, path: string, rule: RuleInfo, message: string): Outcome {
  return runAs(rule, db, path, (report) => report(topOf(path), message));
}
