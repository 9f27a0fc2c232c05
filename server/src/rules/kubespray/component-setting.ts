import { kubernetesVersionsOf } from '../../ansible/kubespray/catalog/release';
import { plannedRelease } from '../../kubernetes/components/table';
import type { Node } from '../../text/tree';
import { groupBy } from '../../util/grouping';
import { minorVersion } from '../../values/versions';
import { faultsOf } from '../component/faults';
import {
  settingsOfArguments,
  settingsOfGates,
  settingsOfPairs,
  settingsOfPlugins,
  type ComponentSetting,
} from '../component/settings';
import { kubesprayRule } from './kubespray-rule';

const READERS = new Map<string, (value: Node) => ComponentSetting[]>([
  ['kube_kubeadm_apiserver_extra_args', (value) => settingsOfArguments('kube-apiserver', value)],
  ['kube_kubeadm_controller_extra_args', (value) => settingsOfArguments('kube-controller-manager', value)],
  ['kube_kubeadm_scheduler_extra_args', (value) => settingsOfArguments('kube-scheduler', value)],
  ['kubelet_custom_flags', (value) => settingsOfPairs('kubelet', value)],
  ['kubelet_node_custom_flags', (value) => settingsOfPairs('kubelet', value)],
  ['kube_feature_gates', (value) => settingsOfGates(undefined, value)],
  ['kube_apiserver_feature_gates', (value) => settingsOfGates('kube-apiserver', value)],
  ['kube_controller_feature_gates', (value) => settingsOfGates('kube-controller-manager', value)],
  ['kube_scheduler_feature_gates', (value) => settingsOfGates('kube-scheduler', value)],
  ['kubelet_feature_gates', (value) => settingsOfGates('kubelet', value)],
  ['kube_proxy_feature_gates', (value) => settingsOfGates('kube-proxy', value)],
  ['kube_apiserver_enable_admission_plugins', (value) => settingsOfPlugins('enable', value)],
  ['kube_apiserver_disable_admission_plugins', (value) => settingsOfPlugins('disable', value)],
]);

export const componentSetting = kubesprayRule({
  id: 'kubespray/component-setting',
  severity: 'error',
  summary: 'A variable gives a component a flag, feature gate or admission plugin that kube_version does not take.',
  why: 'Kubespray and kubeadm pass it on unchecked. The component does not start, and the play fails waiting for it.',
  prevents: ['unknown flag', 'unrecognized feature gate', 'feature is locked to'],
  fixes: 'unsafe',
  example: {
    settings: { kubesprayVersion: '2.28.0' },
    files: { 'group_vars/k8s_cluster.yml': 'kube_feature_gates:\n  - «TTLAfterFinished»=true\n' },
  },
  judge({ db, assignments, release }) {
    const given = assignments.flatMap(({ name, node, host, isSure }) => {
      const read = READERS.get(name);
      if (!read || !node) return [];
      const { field, value } = host.get('kube_version');
      const installed = field ? minorVersion(String(value)) : minorVersion(kubernetesVersionsOf(release)[0] ?? '');
      return { settings: read(node), isSure, version: db.read(plannedRelease) ?? installed };
    });
    return [...groupBy(given, ({ version }) => version)].flatMap(([version, entries]) => {
      const doubted = new Set(entries.flatMap(({ settings, isSure }) => (isSure ? [] : settings.map(({ at }) => at))));
      const settings = entries.flatMap((entry) => entry.settings);
      return faultsOf(settings, version).map((fault) =>
        doubted.has(fault.at) ? { ...fault, uncertain: true } : fault,
      );
    });
  },
});
