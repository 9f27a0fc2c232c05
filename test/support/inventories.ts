// Small Kubespray inventories for tests.
import { dedent } from './workspace';

export const HOSTS = `[kube_control_plane]
cp1 ansible_host=192.0.2.1

[etcd]
cp1

[kube_node]
worker1 ansible_host=192.0.2.2
worker2 ansible_host=192.0.2.3

[k8s_cluster:children]
kube_control_plane
kube_node
`;

export const VARS = 'group_vars/k8s_cluster.yml';

/** A test case: a sound inventory under a release, with these variables for k8s_cluster. `more.files` are laid over it. */
export function cluster(
  kubesprayVersion,
  variables,
  { files = {}, ...more }: { files?: object; [key: string]: unknown } = {},
) {
  const text = dedent(variables);
  return {
    settings: { kubesprayVersion },
    files: { 'inventory.ini': HOSTS, [VARS]: text.endsWith('\n') ? text : `${text}\n`, ...files },
    ...more,
  };
}

/** A test case with only an inventory file. */
export function hosts(
  kubesprayVersion,
  text,
  { files = {}, ...more }: { files?: object; [key: string]: unknown } = {},
) {
  return { settings: { kubesprayVersion }, files: { 'inventory.ini': text, ...files }, ...more };
}
