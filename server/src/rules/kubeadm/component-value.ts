import { kubeletExample } from '../shared/examples';
import { choice, ipAddress, reportForms, type FormTable } from '../shared/value-forms';
import { kindOf, kubeadmRule } from './configuration';
import { SLOPPY } from './forms';

const FORMS: Record<string, FormTable> = {
  KubeletConfiguration: {
    'authorization.mode': choice('Webhook', 'AlwaysAllow'),
    cgroupDriver: choice('systemd', 'cgroupfs'),
    'clusterDNS[]': ipAddress(SLOPPY),
    cpuManagerPolicy: choice('none', 'static'),
    hairpinMode: choice('promiscuous-bridge', 'hairpin-veth', 'none'),
    topologyManagerPolicy: choice('none', 'best-effort', 'restricted', 'single-numa-node'),
    topologyManagerScope: choice('container', 'pod'),
  },
  KubeProxyConfiguration: { mode: choice('iptables', 'ipvs', 'nftables', 'kernelspace') },
};

export const componentValue = kubeadmRule({
  id: 'kubeadm/component-value',
  severity: 'warning',
  summary: 'A kubelet or kube-proxy setting has a value that the component does not take.',
  why: 'kubeadm checks only the types of these documents. The component refuses the value when it starts, and kubeadm times out waiting for it.',
  prevents: ['invalid configuration', 'The kubelet is not healthy'],
  fixes: 'unsafe',
  kinds: ['KubeletConfiguration', 'KubeProxyConfiguration'],
  example: kubeletExample('cgroupDriver: «Systemd»'),
  check(root, { report }) {
    reportForms(root, FORMS[kindOf(root)]!, report);
    const [high, low] = [root.get('imageGCHighThresholdPercent'), root.get('imageGCLowThresholdPercent')];
    if (high?.number === undefined || low?.number === undefined || low.number < high.number) return;
    report(low, `${low.name} (${low.number}) must be less than ${high.name} (${high.number}).`);
  },
});
