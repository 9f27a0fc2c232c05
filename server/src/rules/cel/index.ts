import { compileError } from './compile-error';
import { ruleCost } from './rule-cost';

export const celRules = [compileError, ruleCost];
