import { compileError } from './compile-error';

export const celRules = [compileError];
