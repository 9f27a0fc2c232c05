import type { Severity } from '../project/settings';
import type { Fix, Related } from '../rules/rule';
import type { Edit } from '../text/edit/edits';
import type { FileEdit } from '../text/edit/file-edits';
import type { FileRange, Span } from '../text/source';

/** What a rule reported. Its spans are relative to their documents, so it survives edits around them. */
export interface Report {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly at: Span;
  readonly related: readonly Related[];
  readonly fixes: readonly Fix[];
  readonly scope: string | undefined;
  /** It may come out otherwise in another scope. */
  readonly dependsOnScope: boolean;
  /** For a report about a change, the file that deploys its object. */
  readonly onBehalfOf?: string;
  /** It is a note only because no root deploys its file. */
  readonly isUndeployed?: boolean;
}

export function isErrorOrWarning({ severity }: { readonly severity: Severity }): boolean {
  return severity === 'error' || severity === 'warning';
}

/** What running the rules on one subject gave. */
export interface Outcome {
  readonly reports: readonly Report[];
  readonly notChecked: readonly string[];
  /** An object counts once for each scope. */
  readonly objects?: number;
  /** Those that were whole, had a schema, and left nothing not checked. */
  readonly objectsInFull?: number;
}

export const NOTHING: Outcome = { reports: [], notChecked: [] };

export function joinOutcomes(outcomes: readonly Outcome[]): Outcome {
  const some = outcomes.filter((outcome) => outcome !== NOTHING);
  if (some.length <= 1) return some[0] ?? NOTHING;
  return {
    reports: some.flatMap(({ reports }) => reports),
    notChecked: some.flatMap(({ notChecked }) => notChecked),
    objects: some.reduce((sum, { objects = 0 }) => sum + objects, 0),
    objectsInFull: some.reduce((sum, { objectsInFull = 0 }) => sum + objectsInFull, 0),
  };
}

/** A finding as adapters get it: placed in the current text, merged over scopes and redacted. */
export interface Finding extends FileRange {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly related: readonly (FileRange & { readonly message: string })[];
  /** The first is the preferred one. */
  readonly fixes: readonly PlacedFix[];
  /** The file that its fix would change and that must stay as it is. */
  readonly withheld?: { readonly file: string; readonly reason: string } | undefined;
  /** The overlays or inventories in which it holds. */
  readonly scopes: readonly string[];
}

/** All that is needed to show a finding. It spares the proof of its fixes. */
export type Diagnosis = Omit<Finding, 'fixes'>;

export interface PlacedFix {
  readonly title: string;
  readonly isSafe: boolean;
  readonly edits: readonly FileEdit[];
  /** The same edits with what they declare, for the proof. */
  readonly declared: readonly Edit[];
  readonly batch: string | undefined;
}
