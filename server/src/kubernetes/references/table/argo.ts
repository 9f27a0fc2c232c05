import type { Subject } from '../rows';

/** Projects lie in Argo CD's own namespace, which an Application need not share. */
const TO_PROJECT = {
  nameAt: 'project',
  to: 'argoproj.io/AppProject',
  defaultNamespace: 'any',
  rule: 'argocd/project',
  effect: 'Argo CD does not sync it (project which does not exist)',
} as const;

export const argo: Subject = {
  passive: 'argoproj.io/AppProject',
  references: [
    { ...TO_PROJECT, from: 'argoproj.io/Application', at: 'spec' },
    { ...TO_PROJECT, from: 'argoproj.io/ApplicationSet', at: 'spec.template.spec' },
  ],
};
