import { isNewerThanKnown } from '../../kubernetes/api/release';
import { compareVersions } from '../../values/versions';
import { unknownFieldsIn } from '../schema/unknown-field';
import { kubeadmExample } from '../shared/examples';
import {
  apiVersionOf,
  kindOf,
  kubeadmDocuments,
  kubeadmRule,
  NEWEST_KUBEADM,
  releaseOf,
  sites,
  V1BETA3,
} from './configuration';

const NOTES = new Map([
  ['metadata', 'These documents have no metadata.'],
  [
    'apiServer.timeoutForControlPlane',
    'In v1beta4 it is timeouts.controlPlaneComponentHealthCheck of the InitConfiguration.',
  ],
  ['discovery.timeout', 'In v1beta4 it is timeouts.discovery.'],
  ['timeouts', 'Only the Init, Join, Reset and Upgrade configurations of v1beta4 have it.'],
  ['dns.type', 'It went with v1beta2.'],
  ['useHyperKubeImage', 'It went with v1beta2.'],
]);

export const unknownField = kubeadmRule({
  id: 'kubeadm/unknown-field',
  severity: 'error',
  summary: 'A kubeadm, kubelet or kube-proxy configuration has a field that its kind does not have.',
  why: '`kubeadm config validate` refuses the file. `kubeadm init` and the kubelet log one line and go on without the setting.',
  prevents: ['strict decoding error: unknown field'],
  fixes: 'unsafe',
  example: kubeadmExample(`
    networking:
      «podsubnet»: 10.244.0.0/16`),
  check(root, context) {
    for (const { field, fault, advice, fix } of unknownFieldsIn(context.once(sites), kindOf(root))) {
      // Patches have directives such as $patch.
      if (field.name.startsWith('$')) continue;
      const note = NOTES.get(field.path);
      const release = releaseOf(context);
      const couldBeNewer =
        !(note ?? advice) &&
        apiVersionOf(root) !== V1BETA3 &&
        (release === undefined || compareVersions(release, NEWEST_KUBEADM) > 0);
      const doubt = couldBeNewer
        ? ` A release after ${NEWEST_KUBEADM} may have it; set kubernetesVersion to be sure.`
        : '';
      context.report(field.key, fault + (note ? ` ${note}` : (advice ?? doubt)), {
        fix: note ? undefined : fix,
        severity: !note && isNewerThanKnown(release) ? 'info' : undefined,
        uncertain: couldBeNewer || kubeadmDocuments(context).length === 0,
      });
    }
  },
});
