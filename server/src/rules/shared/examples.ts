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

const headerOf = (apiVersion: string, kind: string, name: string) =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}`;

export const podExample = below('pod.yaml', headerOf('v1', 'Pod', 'web'));
export const serviceExample = below('service.yaml', headerOf('v1', 'Service', 'web'));
export const configMapExample = below('settings.yaml', headerOf('v1', 'ConfigMap', 'settings'));
export const installConfigExample = below('install-config.yaml', 'apiVersion: v1', 'baseDomain: example.com');
export const kubeadmExample = below('kubeadm.yaml', 'apiVersion: kubeadm.k8s.io/v1beta4', 'kind: ClusterConfiguration');
