import { kubeadmRules } from './kubeadm';
import { kubeproofRules } from './kubeproof';
import { openshiftRules } from './openshift';
import { referenceRules } from './reference';
import type { Rule } from './rule';
import { schemaRules } from './schema';
import { versionRules } from './version';
import { webhookRules } from './webhook';
import { yamlRules } from './yaml';

export const allRules: readonly Rule[] = [
  ...yamlRules,
  ...schemaRules,
  ...versionRules,
  ...kubeadmRules,
  ...referenceRules,
  ...webhookRules,
  ...openshiftRules,
  ...kubeproofRules,
];
