// The headers that the examples of many rules share. Each function takes the lines that follow its header.
import { dedent } from '../../util/dedent';
import type { RuleExample } from '../rule';

const below =
  (file: string, ...header: string[]) =>
  (body: string): RuleExample => ({
    get files() {
      return { [file]: [...header, dedent(body)].join('\n') };
    },
  });

export const objectExample = (file: string, apiVersion: string, kind: string, name: string) =>
  below(file, `apiVersion: ${apiVersion}`, `kind: ${kind}`, 'metadata:', `  name: ${name}`);

export const podExample = objectExample('pod.yaml', 'v1', 'Pod', 'web');
export const serviceExample = objectExample('service.yaml', 'v1', 'Service', 'web');
export const configMapExample = objectExample('settings.yaml', 'v1', 'ConfigMap', 'settings');
export const kubeletExample = below(
  'kubelet.yaml',
  'apiVersion: kubelet.config.k8s.io/v1beta1',
  'kind: KubeletConfiguration',
);
export const installConfigExample = below('install-config.yaml', 'apiVersion: v1', 'baseDomain: example.com');
export const kubeadmExample = below('kubeadm.yaml', 'apiVersion: kubeadm.k8s.io/v1beta4', 'kind: ClusterConfiguration');
