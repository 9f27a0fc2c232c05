import { kubeadmExample } from '../shared/examples';
import { componentRule } from './component-rule';

export const unknownFlag = componentRule({
  id: 'component/unknown-flag',
  severity: 'error',
  summary: 'A control plane component, the kubelet or kube-proxy is given a flag that its release does not have.',
  why: 'Installers pass flags on unchecked. The component exits at once, and the installation or upgrade times out waiting for it.',
  prevents: ['unknown flag'],
  fixes: 'unsafe',
  example: kubeadmExample(`
    kubernetesVersion: v1.34.3
    apiServer:
      extraArgs:
        - name: «cloud-provider»
          value: external`),
  covers: (section) => section !== 'gates' && section !== 'plugins',
});
