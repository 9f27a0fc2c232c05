import { nameOf } from '../../schema/walk';
import { compareVersions } from '../../values/versions';
import { quote } from '../../text/wording';
import { strayFields } from '../schema/stray-fields';
import { remedy } from '../schema/unknown-field';
import {
  apiVersionOf,
  chosenRelease,
  installedRelease,
  kindOf,
  kubeadmDocuments,
  kubeadmRule,
  NEWEST_KUBEADM,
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
  example: {
    files: {
      'kubeadm.yaml': `
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        networking:
          «podsubnet»: 10.244.0.0/16`,
    },
  },
  check(root, context) {
    for (const stray of strayFields({ sites: context.once(sites) })) {
      const { field, site } = stray;
      // Patches have directives such as $patch.
      if (field.name.startsWith('$')) continue;
      const note = NOTES.get(field.path);
      const [advice, fix] = note ? [` ${note}`] : (remedy(stray) ?? []);
      const release = chosenRelease(context) ?? installedRelease(context);
      const couldBeNewer =
        !advice &&
        apiVersionOf(root) !== V1BETA3 &&
        (release === undefined || compareVersions(release, NEWEST_KUBEADM) > 0);
      const doubt = couldBeNewer
        ? ` A release after ${NEWEST_KUBEADM} may have it; set kubernetesVersion to be sure.`
        : '';
      context.report(
        field.key,
        `Unknown field ${quote(field.name)} in ${site.parent ? nameOf(site) : kindOf(root)}.${advice ?? doubt}`,
        {
          fix,
          uncertain: couldBeNewer || kubeadmDocuments(context).length === 0,
        },
      );
    }
  },
});
