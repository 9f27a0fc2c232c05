import { kubernetesVersionsOf } from '../../ansible/kubespray/catalog/release';
import type { HostView } from '../../ansible/kubespray/host-view';
import { inventoryChangeRule, placeOfChange } from './kubespray-change';
import { faultOfStep } from './version-steps';

export const kubesprayVersion = inventoryChangeRule({
  id: 'change/kubespray-version',
  severity: 'error',
  summary: "An inventory's `kube_version` skips a minor release, or goes back.",
  why:
    'kubeadm upgrades by one minor release at a time, even when forced, and does not downgrade. Going back by one is a ' +
    'warning, as it may take back an upgrade that never ran. Where the inventory sets no version, the default of its Kubespray release counts.',
  prevents: ['is too high; kubeadm can upgrade only 1 minor version at a time'],
  example: { files: {} },
  check({ db, inventory, report }, { hosts, knowsReleases }) {
    const versionOn = (host: HostView) => {
      const { value, field } = host.get('kube_version');
      if (field) return typeof value === 'string' ? value : undefined;
      return knowsReleases && host.isUnset('kube_version')
        ? String(value ?? kubernetesVersionsOf(host.release)[0])
        : undefined;
    };
    for (const host of hosts) {
      const [before, after] = [host.before.get('kube_version'), host.after.get('kube_version')];
      const fault = faultOfStep(versionOn(host.before) ?? '', versionOn(host.after) ?? '');
      const at = fault && placeOfChange(db, inventory, before, after);
      if (!at) continue;
      const subject = after.field ? 'kube_version' : `kube_version, by the default of ${host.after.release.label},`;
      report(at, `${subject} ${fault.clause}. ${fault.advice}`, {
        uncertain: fault.isMild || !before.isSure || !after.isSure,
      });
    }
  },
});
