import { invalidConfig } from './invalid-config';
import { limit } from './limit';
import { ruleFailed } from './rule-failed';
import { unreadable } from './unreadable';
import { unusedSuppression } from './unused-suppression';

export const kubeproofRules = [invalidConfig, unusedSuppression, limit, unreadable, ruleFailed];
