import type { RuleContext } from '../rule';

export type Report = RuleContext['report'];
