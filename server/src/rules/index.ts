import { kubeproofRules } from './kubeproof';
import type { Rule } from './rule';
import { schemaRules } from './schema';
import { yamlRules } from './yaml';

export const allRules: readonly Rule[] = [
  ...yamlRules,
  ...schemaRules,
  ...kubeproofRules,
];
