import { replaceValue } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import { show } from '../../text/wording';
import { unsafeFix } from '../rule';
import { installConfigExample } from '../shared/examples';
import { installConfigRule, isAtLeast } from './install-config';
import { networkTypeField } from './networks';

const CURRENT = 'OVNKubernetes';
const REFUSED_FROM = '4.15';

export const networkType = installConfigRule({
  id: 'openshift/network-type',
  severity: 'error',
  summary: 'install-config.yaml names a network plugin that the release does not have.',
  why:
    `From ${REFUSED_FROM} on the installer refuses OpenShiftSDN and Kuryr. Any name that it does not know passes as a third party's plugin, ` +
    `so a misspelt one leaves the nodes without a network.`,
  prevents: [
    'networkType OpenShiftSDN is not supported, please use OVNKubernetes',
    'networkType Kuryr is not supported on OpenShift later than 4.14',
  ],
  fixes: 'unsafe',
  example: {
    settings: { openshiftVersion: '4.16' },
    ...installConfigExample(`
      networking:
        networkType: «OpenShiftSDN»`),
  },
  check(root, context) {
    const node = networkTypeField(root);
    const type = node?.string?.toLowerCase();
    if (!node || type === undefined || type === CURRENT.toLowerCase()) return;
    const fix = unsafeFix(`Change to ${CURRENT}`, replaceValue(node, CURRENT));
    if (type === 'openshiftsdn' || type === 'kuryr') {
      const isRefused = isAtLeast(context, REFUSED_FROM);
      if (isRefused === false) return;
      const advice = isRefused ? '' : ' For an earlier release, set openshiftVersion.';
      const fault = `networkType ${show(node)} is not supported from OpenShift ${REFUSED_FROM} on`;
      context.report(node, `${fault}; use ${CURRENT}.${advice}`, { uncertain: !isRefused, fix });
    } else if (closest(node.text, [CURRENT])) {
      const fault = `${show(node)} passes as a third party's plugin, and no network is deployed`;
      context.report(node, `${fault}. Did you mean ${CURRENT}?`, { uncertain: true, fix });
    }
  },
});
