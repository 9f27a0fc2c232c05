// The documents that configure the components, and the release that each is for.
import { COMPONENTS, type Component } from '../../kubernetes/components/table-format';
import { TEMPLATE_PATHS } from '../../kubernetes/workloads/pods';
import type { Node } from '../../text/tree';
import { minorVersion } from '../../values/versions';
import {
  settingsOfArguments,
  settingsOfCommand,
  settingsOfGates,
  settingsOfPairs,
  type ComponentSetting,
} from './settings';

export interface Configuration {
  readonly settings: readonly ComponentSetting[];
  /** The release that the document itself names. */
  readonly release: string | undefined;
}

type Reader = (component: Component, holder: Node) => ComponentSetting[];
type Paths = Partial<Record<Component, string>>;

interface Source {
  /** Matches the start of the apiVersion. */
  readonly group: RegExp;
  readonly read: Reader;
  /** Where `paths` start. */
  readonly below?: string;
  readonly paths: Paths;
  readonly version?: string;
}

const KUBEADM: Paths = {
  'kube-apiserver': 'apiServer.extraArgs',
  'kube-controller-manager': 'controllerManager.extraArgs',
  'kube-scheduler': 'scheduler.extraArgs',
  kubelet: 'nodeRegistration.kubeletExtraArgs',
};
const K3S: Paths = Object.fromEntries(COMPONENTS.map((component) => [component, `${component}-arg`]));
const K3S_PROVIDER: Paths = {
  'kube-apiserver': 'serverConfig.kubeAPIServerArg',
  'kube-controller-manager': 'serverConfig.kubeControllerManagerArgs',
  'kube-scheduler': 'serverConfig.kubeSchedulerArgs',
  kubelet: 'agentConfig.kubeletArgs',
  'kube-proxy': 'agentConfig.kubeProxyArgs',
};
const RKE2_PROVIDER: Paths = {
  'kube-apiserver': 'serverConfig.kubeAPIServer.extraArgs',
  'kube-controller-manager': 'serverConfig.kubeControllerManager.extraArgs',
  'kube-scheduler': 'serverConfig.kubeScheduler.extraArgs',
  kubelet: 'agentConfig.kubelet.extraArgs',
  'kube-proxy': 'agentConfig.kubeProxy.extraArgs',
};

const kubeadm: Source = { group: /^kubeadm\.k8s\.io\//, read: settingsOfArguments, paths: KUBEADM };
const gatesOf = (component: Component): Source => ({
  group: /^kube(let|proxy)\.config\.k8s\.io\//,
  read: settingsOfGates,
  paths: { [component]: 'featureGates' },
});
const clusterApi = (paths: Paths, below: string): Source => ({
  group: /^(controlplane|bootstrap)\.cluster\.x-k8s\.io\//,
  read: paths === KUBEADM ? settingsOfArguments : settingsOfPairs,
  below,
  paths,
  version: 'spec.version',
});

const SOURCES = new Map<string, Source>([
  ['ClusterConfiguration', { ...kubeadm, version: 'kubernetesVersion' }],
  ['InitConfiguration', kubeadm],
  ['JoinConfiguration', kubeadm],
  ['KubeletConfiguration', gatesOf('kubelet')],
  ['KubeProxyConfiguration', gatesOf('kube-proxy')],
  ['KubeadmControlPlane', clusterApi(KUBEADM, 'spec.kubeadmConfigSpec.*')],
  ['KubeadmControlPlaneTemplate', clusterApi(KUBEADM, 'spec.template.spec.kubeadmConfigSpec.*')],
  ['KubeadmConfig', { ...clusterApi(KUBEADM, 'spec.*'), version: 'spec.clusterConfiguration.kubernetesVersion' }],
  ['KubeadmConfigTemplate', clusterApi(KUBEADM, 'spec.template.spec.*')],
  ['KThreesControlPlane', clusterApi(K3S_PROVIDER, 'spec.kthreesConfigSpec')],
  ['KThreesConfigTemplate', clusterApi(K3S_PROVIDER, 'spec.template.spec')],
  ['RKE2ControlPlane', clusterApi(RKE2_PROVIDER, 'spec')],
  ['RKE2ConfigTemplate', clusterApi(RKE2_PROVIDER, 'spec.template.spec')],
  [
    'Cluster',
    {
      group: /^provisioning\.cattle\.io\//,
      read: settingsOfPairs,
      below: 'spec.rkeConfig.machineGlobalConfig',
      paths: K3S,
      version: 'spec.kubernetesVersion',
    },
  ],
]);

/** Kubernetes' own builds, and RKE2's. Others, such as a scheduler with plugins, have versions and flags of their own. */
const IMAGE =
  /(?:^|\/)(?:kube-(?:apiserver|controller-manager|scheduler|proxy)(?:-(?:amd|arm)64)?|hardened-kubernetes):v?(1\.\d+)\.\d/;

export function configurationsIn(root: Node): Configuration[] {
  const kind = root.get('kind')?.text;
  if (kind === undefined) return [{ settings: k3sSettings(root), release: undefined }];
  const template = TEMPLATE_PATHS.get(kind);
  if (template) return root.at(...template, 'spec', 'containers')?.items.flatMap(configurationOfContainer) ?? [];
  const source = SOURCES.get(kind);
  if (!source?.group.test(root.get('apiVersion')?.text ?? '')) return [];
  const { read, below, paths, version } = source;
  const settings = COMPONENTS.flatMap((component) => {
    const holders = paths[component] ? root.select(`${below ?? ''}.${paths[component]}`) : [];
    return holders.flatMap((holder) => read(component, holder));
  });
  return [{ settings, release: version && minorVersion(root.select(version)[0]?.string ?? '') }];
}

export function configurationOfContainer(container: Node): Configuration[] {
  const release = IMAGE.exec(container.get('image')?.text ?? '')?.[1];
  if (release === undefined) return [];
  const words = [...container.select('command[]'), ...container.select('args[]')];
  const component = COMPONENTS.find((name) => words[0]?.text.split('/').at(-1) === name);
  return component ? [{ settings: settingsOfCommand(component, words), release }] : [];
}

/** A key that ends in `+` adds to the same key of an earlier file. */
function k3sSettings(root: Node): ComponentSetting[] {
  return root.fields.flatMap((field) => {
    const component = COMPONENTS.find((name) => K3S[name] === field.name.replace(/\+$/, ''));
    return component ? settingsOfPairs(component, field) : [];
  });
}
