import type { DocumentRole } from '../kubernetes/classify';
import type { FileKind } from '../project/documents';
import { defineInput } from '../project/query';
import { allRules } from '../rules';
import { judgesLiveObjects } from '../rules/cluster/live-rules';
import type { DocumentRule, FileRule, ResourceRule, Rule } from '../rules/rule';

/** Rules, sorted by what they run on. */
export class RuleSet {
  private readonly selections = new Map<string, readonly Rule[]>();

  constructor(readonly rules: readonly Rule[]) {}

  forResource(kind = '', isFragment = false): readonly ResourceRule[] {
    if (isFragment) return this.select(`fragment ${kind}`, (rule) => rule.subject === 'resource' && rule.acceptsFragments === true && (rule.kinds?.includes(kind) ?? true));
    return this.select(`resource ${kind}`, (rule) => rule.subject === 'resource' && (rule.kinds?.includes(kind) ?? true));
  }

  forLiveObject(kind = ''): readonly ResourceRule[] {
    return this.select(`live ${kind}`, (rule) => rule.subject === 'resource' && judgesLiveObjects(rule.id) && (rule.kinds?.includes(kind) ?? true));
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
