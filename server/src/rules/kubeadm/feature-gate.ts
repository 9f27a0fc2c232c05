import { isNewerThanKnown } from '../../kubernetes/api/release';
import { remove, renameKey } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import { compareVersions } from '../../values/versions';
import { listed, quote } from '../../text/wording';
import { unsafeFix } from '../rule';
import { kubeadmExample } from '../shared/examples';
import { chosenRelease, kubeadmRule, NEWEST_KUBEADM, releaseAfter, releaseOf } from './configuration';

/** The first and the last release of kubeadm that has each gate. */
export const FEATURE_GATES = new Map<string, readonly [first: string, last?: string]>([
  ['IPv6DualStack', ['1.16', '1.23']],
  ['PublicKeysECDSA', ['1.18', '1.36']],
  ['RootlessControlPlane', ['1.22']],
  ['UnversionedKubeletConfigMap', ['1.23', '1.25']],
  ['EtcdLearnerMode', ['1.27', '1.32']],
  ['UpgradeAddonsBeforeControlPlane', ['1.28', '1.30']],
  ['WaitForAllControlPlaneComponents', ['1.30', '1.34']],
  ['ControlPlaneKubeletLocalMode', ['1.31', '1.35']],
  ['NodeLocalCRISocket', ['1.32', '1.36']],
]);

export const featureGate = kubeadmRule({
  id: 'kubeadm/feature-gate',
  severity: 'error',
  summary: "A ClusterConfiguration sets a feature gate that is not one of kubeadm's own.",
  why: "kubeadm refuses the file. The gates of Kubernetes go into each component's `feature-gates` argument, and into the KubeletConfiguration.",
  prevents: ['is not a valid feature name'],
  fixes: 'unsafe',
  kinds: ['ClusterConfiguration'],
  example: kubeadmExample(`
    featureGates:
      «InPlacePodVerticalScaling»: true`),
  check(root, context) {
    const gates = root.get('featureGates')?.fields ?? [];
    if (gates.length === 0) return;
    const release = releaseOf(context);
    const oldest = release ?? NEWEST_KUBEADM;
    const newest = chosenRelease(context) ?? releaseAfter(oldest, 1);
    const isNewer = isNewerThanKnown(release);
    const known = [...FEATURE_GATES].flatMap(([name, [first, last = oldest]]) =>
      compareVersions(first, newest) <= 0 && compareVersions(last, oldest) >= 0 ? [name] : [],
    );
    for (const gate of gates) {
      if (gate.hasUnknownName || known.includes(gate.name)) continue;
      const [first, last] = FEATURE_GATES.get(gate.name) ?? [];
      const meant = closest(gate.name, known);
      const advice = first
        ? `kubeadm has it from ${first} ${last ? `to ${last}` : 'on'}`
        : `featureGates takes only kubeadm's own (${listed(known)}), and others go into a component's feature-gates argument`;
      context.report(gate.key, `${quote(gate.name)} is not a valid feature name: ${advice}.`, {
        severity: isNewer && !first ? 'info' : undefined,
        uncertain: isNewer || (!meant && release === undefined),
        fix: meant
          ? unsafeFix(`Change to ${meant}`, renameKey(gate, meant))
          : unsafeFix(`Remove ${gate.name}`, last ? remove(gate) : undefined),
      });
    }
  },
});
