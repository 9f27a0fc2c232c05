import { show } from '../../text/wording';
import { reportForm, semanticVersion } from '../shared/value-forms';
import { controlPlaneExample } from './examples';
import { clusterApiRule, MACHINE_GROUPS, machineSpecOf } from './objects';

export const kubernetesVersion = clusterApiRule({
  id: 'cluster-api/kubernetes-version',
  severity: 'error',
  summary: 'A Kubernetes version in a Cluster API object is not a full semantic version.',
  why: 'The admission webhook refuses it. It adds a missing `v`, but no missing patch number.',
  prevents: ['must be a valid semantic version'],
  fixes: 'unsafe',
  kinds: ['Cluster', 'KubeadmControlPlane', 'Machine', ...MACHINE_GROUPS],
  example: controlPlaneExample(`
    spec:
      version: «v1.34»`),
  check({ resource, report }) {
    const { root, kind } = resource;
    const holder = kind === 'Cluster' ? root.at('spec', 'topology') : (machineSpecOf(resource) ?? root.get('spec'));
    const node = holder?.get('version');
    if (node?.type === 'number')
      report(node, `The version ${show(node)} is a number; it must be a valid semantic version such as v1.34.0.`);
    // A value with no digit is a blank that some script fills in.
    else if (node && /^v?\d/.test(node.text)) reportForm(node, semanticVersion, report);
  },
});
