import { compareVersions, minorVersion } from '../../values/versions';
import { show } from '../../text/wording';
import { kubeadmExample } from '../shared/examples';
import { reportForm, semanticVersion } from '../shared/value-forms';
import { chosenRelease, kubeadmRule, releaseAfter } from './configuration';

const LABEL = /^([a-z-]+\/)?(k8s-master|(latest|stable)(-[1-9](\.[1-9]\d?)?)?)$|^(ci|release)\//;

export const kubernetesVersion = kubeadmRule({
  id: 'kubeadm/kubernetes-version',
  severity: 'error',
  summary: 'A ClusterConfiguration names a version that is malformed, or too old for the chosen kubeadm.',
  why: 'kubeadm takes a full version or a label such as `stable-1.34`, and installs only its own release and the one before.',
  prevents: [
    "doesn't match patterns for neither semantic version nor labels",
    'only supports deploying clusters with the control plane version',
  ],
  fixes: 'unsafe',
  kinds: ['ClusterConfiguration'],
  example: kubeadmExample(`
    kubernetesVersion: «v1.34»`),
  check(root, context) {
    const node = root.get('kubernetesVersion');
    if (!node?.string || LABEL.test(node.string) || reportForm(node, semanticVersion, context.report)) return;
    const [chosen, own] = [chosenRelease(context), minorVersion(node.string)];
    if (!chosen || !own) return;
    const oldest = releaseAfter(chosen, -1);
    if (compareVersions(own, oldest) >= 0) return;
    const limit = `kubeadm ${chosen} only supports deploying clusters with the control plane version >= ${oldest}.0`;
    context.report(node, `${limit}, not ${show(node)}.`);
  },
});
