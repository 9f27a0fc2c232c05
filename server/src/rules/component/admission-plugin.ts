import { kubeadmExample } from '../shared/examples';
import { componentRule } from './component-rule';

export const admissionPlugin = componentRule({
  id: 'component/admission-plugin',
  severity: 'error',
  summary:
    'kube-apiserver is given an admission plugin that its release does not have, or one both enabled and disabled.',
  why: 'The API server does not start.',
  prevents: ['enable-admission-plugins plugin', 'in enable-admission-plugins and disable-admission-plugins overlapped'],
  fixes: 'unsafe',
  example: kubeadmExample(`
    kubernetesVersion: v1.34.3
    apiServer:
      extraArgs:
        - name: enable-admission-plugins
          value: NodeRestriction,«PodSecurityPolicy»`),
  covers: (section) => section === 'plugins',
});
