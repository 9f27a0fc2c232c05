import { ansibleRules } from './ansible';
import { apiRules } from './api';
import { argocdRules } from './argocd';
import { deployRules } from './deploy';
import { fluxRules } from './flux';
import { bestPracticeRules } from './best-practice';
import { certManagerRules } from './cert-manager';
import { certificateRules } from './certificate';
import { changeRules } from './change';
import { clusterApiRules } from './cluster-api';
import { componentRules } from './component';
import { conversionRules } from './conversion';
import { embeddedRules } from './embedded';
import { helmRules } from './helm';
import { clusterRules } from './cluster';
import { kubeadmRules } from './kubeadm';
import { kubeconfigRules } from './kubeconfig';
import { kubeproofRules } from './kubeproof';
import { openshiftRules } from './openshift';
import { pkiRules } from './pki';
import { podSecurityRules } from './pod-security';
import { kubesprayRules } from './kubespray';
import { kustomizeRules } from './kustomize';
import { referenceRules } from './reference';
import { celRules } from './cel';
import { customRules } from './custom';
import type { Rule } from './rule';
import { schemaRules } from './schema';
import { versionRules } from './version';
import { webhookRules } from './webhook';
import { yamlRules } from './yaml';

export const allRules: readonly Rule[] = [
  ...yamlRules,
  ...schemaRules,
  ...apiRules,
  ...versionRules,
  ...customRules,
  ...celRules,
  ...kubeadmRules,
  ...componentRules,
  ...kustomizeRules,
  ...deployRules,
  ...fluxRules,
  ...argocdRules,
  ...helmRules,
  ...embeddedRules,
  ...referenceRules,
  ...podSecurityRules,
  ...bestPracticeRules,
  ...webhookRules,
  ...certificateRules,
  ...kubeconfigRules,
  ...pkiRules,
  ...openshiftRules,
  ...clusterRules,
  ...ansibleRules,
  ...kubesprayRules,
  ...certManagerRules,
  ...clusterApiRules,
  ...conversionRules,
  ...changeRules,
  ...kubeproofRules,
];
