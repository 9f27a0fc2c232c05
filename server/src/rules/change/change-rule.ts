import type { Deployed } from '../../changes/deployed';
import type { Database } from '../../project/database';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { engineRule, type Details, type EngineRule, type RuleInfo } from '../rule';

export interface ChangeContext {
  readonly db: Database;
  /** The database of the earlier side. Nothing may be reported at one of its places. */
  readonly earlier: Database;
  /** `about` gives the finding its cluster or overlay. */
  readonly report: (about: Deployed | undefined, at: Node | Span, message: string, details?: Details) => void;
}

/** Runs once on the whole change, where there is an earlier side. */
export interface ChangeRule extends EngineRule {
  checkChange(context: ChangeContext): void;
}

export function changeRule({ checkChange, ...info }: RuleInfo & Pick<ChangeRule, 'checkChange'>): ChangeRule {
  return { ...engineRule(info), checkChange };
}
