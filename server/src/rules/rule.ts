// What a rule is. Severity settings, suppression, redaction and output all happen elsewhere.
import type { DocumentRole } from '../kubernetes/classify';
import type { TargetRelease } from '../kubernetes/api/release';
import type { Resource } from '../kubernetes/resource';
import type { Scope } from '../kubernetes/scope/scope';
import type { Database } from '../project/database';
import type { FileKind } from '../project/documents';
import type { Settings, Severity } from '../project/settings';
import type { Schema } from '../schema/schema';
import type { Site } from '../schema/walk';
import { type Edit, type Edits, replaceValue } from '../text/edit/edits';
import type { Span } from '../text/source';
import type { Node } from '../text/tree';
import { quote } from '../text/wording';
import type { YamlDocument } from '../text/yaml/document';

export interface RuleInfo {
  readonly id: `${string}/${string}`;
  /** The most that it reports. */
  readonly severity: Severity;
  /** What it finds, in one sentence. */
  readonly summary: string;
  /** What goes wrong later, and how to mend it. Markdown. */
  readonly why: string;
  /** Key phrases of the real programs' errors that it prevents. */
  readonly prevents?: readonly string[];
  /** Whether it offers fixes: `safe` if some of them are. */
  readonly fixes?: 'safe' | 'unsafe';
  /** The rule is off unless this preset, or the rule itself, is named in the settings. */
  readonly preset?: string;
  /** Where a rule of a preset applies without it, for its page. Such a rule runs unless it is `off`, and decides for itself. */
  readonly alsoOnWhen?: string;
  readonly example: RuleExample;
}

/** Shown on the rule's page, and run by the tests. */
export interface RuleExample {
  /** Text by file name, with each finding's range between « and ». Common indentation is dropped. */
  readonly files: Readonly<Record<string, string>>;
  readonly settings?: Settings;
  /** The rule reports only with `--helm`. */
  readonly needsHelm?: boolean;
  /** Certificates that the tests make for `<<b64 NAME.crt>>` and its like; see test/support/pki.ts. */
  readonly certificates?: Readonly<Record<string, object>>;
}

export interface Fix {
  readonly title: string;
  /** The files leave one right answer, so it may be applied unattended. */
  readonly isSafe: boolean;
  readonly edits: readonly Edit[];
  /** Fixes with the same batch title are also offered together, as one action across files. */
  readonly batch?: string;
}

export interface Related {
  readonly at: Span;
  readonly message: string;
}

export interface Details {
  /** Lower than the rule's own. */
  readonly severity?: Severity;
  /** Something out of view could excuse it: at most a warning, and no fix is safe. */
  readonly uncertain?: boolean;
  readonly related?: readonly Related[];
  /** The first is the preferred one. */
  readonly fix?: Fix | readonly (Fix | undefined)[] | undefined;
  /** The scope in which it holds, for rules that go through scopes themselves. */
  readonly scope?: string;
}

/** A node is underlined at its `focus`. Put the user's values into the message with `show`. */
export type ReportFn = (at: Node | Span, message: string, details?: Details) => void;

export interface RuleContext {
  /** The only way to read anything else. */
  readonly db: Database;
  readonly file: string;
  readonly settings: Settings;
  readonly report: ReportFn;
  /** Records what could not be checked. Equal reasons are listed once for the whole run. */
  readonly notChecked: (reason: string) => void;
  /** Runs a pass that several rules share once for each subject. */
  once<Result>(pass: (context: this) => Result): Result;
}

export interface ResourceContext extends RuleContext {
  readonly resource: Resource;
  readonly scope: Scope;
  /** It is a patch, or could not be built in full. */
  readonly isFragment: boolean;
  readonly release: TargetRelease;
  readonly schema: Schema | undefined;
  /** The values of the object beside their schemas, as `sitesOf` gives them. */
  readonly sites: readonly Site[];
}

export interface DocumentContext extends RuleContext {
  readonly document: YamlDocument;
  readonly role: DocumentRole;
}

/** Runs on each object in each of its scopes. */
export interface ResourceRule extends RuleInfo {
  readonly subject: 'resource';
  /** All, if left out. */
  readonly kinds?: readonly string[];
  /** It judges each value by itself, so it also runs on patches and on objects that could not be built in full. */
  readonly acceptsFragments?: boolean;
  when?(context: ResourceContext): boolean;
  check(context: ResourceContext): void;
}

/** Runs on each YAML document as it is written. */
export interface DocumentRule extends RuleInfo {
  readonly subject: 'document';
  /** All but `other`, if left out. */
  readonly roles?: readonly DocumentRole[];
  /** It also runs on documents that are broken or templates. */
  readonly acceptsUnsound?: boolean;
  check(context: DocumentContext): void;
}

/** Runs on each file of some kinds, and may report in any file. */
export interface FileRule extends RuleInfo {
  readonly subject: 'file';
  readonly fileKinds: readonly FileKind[];
  when?(context: RuleContext): boolean;
  check(context: RuleContext): void;
}

/** Reported by the engine itself. */
export interface EngineRule extends RuleInfo {
  readonly subject: 'engine';
}

export type Rule = ResourceRule | DocumentRule | FileRule | EngineRule;

export const resourceRule = (rule: Omit<ResourceRule, 'subject'>): ResourceRule => ({ ...rule, subject: 'resource' });
export const documentRule = (rule: Omit<DocumentRule, 'subject'>): DocumentRule => ({ ...rule, subject: 'document' });
export const fileRule = (rule: Omit<FileRule, 'subject'>): FileRule => ({ ...rule, subject: 'file' });
export const engineRule = (rule: Omit<EngineRule, 'subject'>): EngineRule => ({ ...rule, subject: 'engine' });

/** Gives rules a common precondition, so that where it fails they are all skipped at the cost of one call. */
export function onlyWhen<Kind extends ResourceRule | FileRule>(
  when: NonNullable<Kind['when']>,
  rules: readonly Kind[],
): Kind[] {
  return rules.map((rule) => ({ ...rule, when }));
}

export function safeFix(title: string, edits: Edits, batch?: string): Fix | undefined {
  return edits && { title, isSafe: true, edits, batch };
}

/** A guess: offered in the editor, but not applied unattended. */
export function unsafeFix(title: string, edits: Edits, batch?: string): Fix | undefined {
  return edits && { title, isSafe: false, edits, batch };
}

/** The guess that another value was meant, if there is one. */
export function changeTo(node: Node, meant: string | number | undefined): Fix | undefined {
  if (meant === undefined) return undefined;
  return unsafeFix(`Change to ${typeof meant === 'string' ? quote(meant) : meant}`, replaceValue(node, meant));
}
