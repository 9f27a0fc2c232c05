import { kubeadmExample } from '../shared/examples';
import { componentRule } from './component-rule';

export const featureGate = componentRule({
  id: 'component/feature-gate',
  severity: 'error',
  summary: 'A component is given a feature gate that its release does not have, or has locked to the other value.',
  why: 'A gate is locked when its feature becomes stable, and removed a few releases later. The component then does not start.',
  prevents: ['unrecognized feature gate', 'feature is locked to', 'missing bool value'],
  fixes: 'unsafe',
  example: kubeadmExample(`
    kubernetesVersion: v1.34.3
    apiServer:
      extraArgs:
        - name: feature-gates
          value: «SidecarContainers»=false`),
  covers: (section) => section === 'gates',
});
