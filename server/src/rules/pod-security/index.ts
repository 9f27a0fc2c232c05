import { baseline } from './baseline';
import { restricted } from './restricted';

export const podSecurityRules = [baseline, restricted];
