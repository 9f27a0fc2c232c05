import type { DocumentRole } from '../kubernetes/classify';
import type { FileKind } from '../project/documents';
import { defineInput } from '../project/query';
import type { Settings, Severity } from '../project/settings';
import { allRules } from '../rules';
import { judgesLiveObjects } from '../rules/cluster/live-rules';
import type { Rule, RuleInfo } from '../rules/rule';
import { remember, rememberEach } from '../util/memo';

/** What the settings make of a rule: a severity, `off`, or nothing. */
export function configuredLevel({ id }: { readonly id: string }, { rules }: Settings): Severity | 'off' | undefined {
  return rules && (rules[id] ?? rules[`${id.slice(0, id.indexOf('/'))}/*`]);
}

export function isEnabled(rule: RuleInfo, settings: Settings): boolean {
  const level = configuredLevel(rule, settings);
  return level === undefined
    ? rule.preset === undefined || rule.alsoOnWhen !== undefined || settings.presets?.includes(rule.preset) === true
    : level !== 'off';
}

type RunnableRule = RuleInfo & { check(context: never): void; when?(context: never): boolean };

/** Rules differ in their keys, which makes reading any of them slow. Steps are all alike. */
export interface Step {
  readonly rule: RuleInfo;
  readonly check: RunnableRule['check'];
  readonly when: RunnableRule['when'];
}

/** The rules for one sort of subject: it gives those that some settings enable. */
export type Selection = (settings: Settings) => readonly Step[];

export function selectionOf(rules: readonly RunnableRule[]): Selection {
  return rememberEach((settings) =>
    rules.filter((rule) => isEnabled(rule, settings)).map((rule) => ({ rule, check: rule.check, when: rule.when })),
  );
}

/** Rules, sorted by what they run on. */
export class RuleSet {
  readonly forResource = this.selector((rule, kind: string) => rule.subject === 'resource' && fitsKind(rule, kind));
  readonly forFragment = this.selector(
    (rule, kind: string) => rule.subject === 'resource' && rule.acceptsFragments === true && fitsKind(rule, kind),
  );
  readonly forLiveObject = this.selector(
    (rule, kind: string) => rule.subject === 'resource' && judgesLiveObjects(rule.id) && fitsKind(rule, kind),
  );
  readonly forDocument = this.selector(
    (rule, role: DocumentRole) => rule.subject === 'document' && fitsRole(rule, role),
  );
  readonly forUnsoundDocument = this.selector(
    (rule, role: DocumentRole) => rule.subject === 'document' && rule.acceptsUnsound === true && fitsRole(rule, role),
  );
  readonly forFile = this.selector((rule, kind: FileKind) => rule.subject === 'file' && rule.fileKinds.includes(kind));

  constructor(readonly rules: readonly Rule[]) {}

  private selector<Key extends string>(applies: (rule: Rule, key: Key) => boolean): (key: Key) => Selection {
    return remember((key) =>
      selectionOf(this.rules.filter((rule) => rule.subject !== 'engine').filter((rule) => applies(rule, key as Key))),
    );
  }
}

function fitsKind({ kinds }: { readonly kinds?: readonly string[] }, kind: string): boolean {
  return kinds?.includes(kind) ?? true;
}

function fitsRole({ roles }: { readonly roles?: readonly DocumentRole[] }, role: DocumentRole): boolean {
  return roles?.includes(role) ?? role !== 'other';
}

export const ruleSet = defineInput('rules', new RuleSet(allRules));
