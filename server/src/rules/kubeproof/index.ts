import { limit } from './limit';
import { ruleFailed } from './rule-failed';
import { unreadable } from './unreadable';

export const kubeproofRules = [limit, unreadable, ruleFailed];
