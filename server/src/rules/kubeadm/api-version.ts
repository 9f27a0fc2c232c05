import { isNewerThanKnown } from '../../kubernetes/api/release';
import { replaceValue } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import type { Node } from '../../text/tree';
import { compareVersions } from '../../values/versions';
import { listed, show } from '../../text/wording';
import { documentRule, unsafeFix, type DocumentContext } from '../rule';
import {
  apiVersionOf,
  chosenRelease,
  COMPONENTS,
  GROUP,
  isKubeadmsOwn,
  kindOf,
  kindsIn,
  kubeadmDocuments,
  releaseOf,
  V1BETA3,
  V1BETA4,
} from './configuration';
import { migrate } from './migration';

const REMOVED_IN = new Map([
  ['v1alpha1', '1.12'],
  ['v1alpha2', '1.13'],
  ['v1alpha3', '1.15'],
  ['v1beta1', '1.22'],
  ['v1beta2', '1.27'],
]);
const FIRST_WITH_V1BETA4 = '1.31';
const FIRST_WITH_V1BETA3 = '1.22';
const END_OF_V1BETA3 = '1.37';

export const apiVersion = documentRule({
  id: 'kubeadm/api-version',
  severity: 'error',
  summary: 'A kubeadm document has an API version or kind that kubeadm does not read.',
  why:
    'kubeadm reads v1beta3 from 1.22 to 1.36 and v1beta4 from 1.31 on; v1beta2 went in 1.27. The fix raises every document of the file, ' +
    'converts `extraArgs` and moves the timeouts.',
  prevents: ['your configuration file uses an old API spec', 'experimental API spec', 'unknown configuration APIs'],
  fixes: 'unsafe',
  roles: ['kubeadm'],
  example: {
    files: {
      'kubeadm.yaml': `
        apiVersion: «kubeadm.k8s.io/v1beta2»
        kind: ClusterConfiguration
        kubernetesVersion: v1.34.0`,
    },
  },
  check(context) {
    const { root } = context.document;
    const node = root?.get('apiVersion');
    if (!root || node?.string === undefined) return;
    const kind = kindOf(root);
    const wanted = COMPONENTS.get(kind)?.apiVersion;
    if (wanted && wanted !== node.string) {
      context.report(node, `${kind} has the API version ${wanted}, not ${show(node)} (unknown configuration APIs).`, {
        fix: unsafeFix(`Change to ${wanted}`, replaceValue(node, wanted)),
      });
    } else if (isKubeadmsOwn(root)) {
      checkVersion(node, context);
      checkKind(root, [...(kindsIn(node.string)?.keys() ?? [])], context);
    } else if (!wanted && closest(kind, COMPONENTS.keys())) {
      const kinds = [...COMPONENTS.keys()].filter((known) => COMPONENTS.get(known)!.apiVersion === node.string);
      checkKind(root, kinds, context);
    }
  },
});

function checkVersion(node: Node, context: DocumentContext): void {
  const { report } = context;
  const chosen = chosenRelease(context);
  const release = releaseOf(context);
  const isBefore = (other: string) => release !== undefined && compareVersions(release, other) < 0;
  const target = isBefore(FIRST_WITH_V1BETA4) ? V1BETA3 : V1BETA4;
  const migration = () => {
    if (isBefore(FIRST_WITH_V1BETA3)) return undefined;
    return unsafeFix(`Migrate the file to ${target}`, migrate(kubeadmDocuments(context), target));
  };
  const isNewer = isNewerThanKnown(release);
  const removal = REMOVED_IN.get(node.text.slice(GROUP.length + 1));

  if (removal) {
    if (chosen && isBefore(removal)) return;
    const uncertain = release === undefined || isBefore(removal);
    const advice = uncertain ? ' For an older kubeadm, set kubernetesVersion in the settings.' : '';
    const fault = `${node.text} is an old API spec that kubeadm refuses from ${removal} on`;
    report(node, `${fault}; use v1beta3 or, from 1.31 on, v1beta4.${advice}`, { uncertain, fix: migration() });
  } else if (node.text === V1BETA3) {
    if (target === V1BETA3) return;
    const isGone = release !== undefined && !isBefore(END_OF_V1BETA3);
    const state = isGone
      ? `is an old API spec that kubeadm refuses from ${END_OF_V1BETA3} on`
      : `is deprecated since kubeadm ${FIRST_WITH_V1BETA4}`;
    report(node, `${V1BETA3} ${state}; v1beta4 replaces it.`, {
      severity: isGone ? 'error' : 'hint',
      uncertain: isNewer,
      fix: migration(),
    });
  } else if (node.text === V1BETA4) {
    // kubeadm 1.31 can also install 1.30.
    if (!isBefore(chosen ? FIRST_WITH_V1BETA4 : '1.30')) return;
    const fault = `${V1BETA4} needs kubeadm ${FIRST_WITH_V1BETA4} or later, but this file is for ${release}`;
    report(node, `${fault}; use v1beta3 (experimental API spec).`);
  } else {
    report(node, `Kubeproof knows no ${show(node)}; kubeadm's API versions are v1beta3 and v1beta4.`, {
      severity: isNewer ? 'info' : undefined,
      uncertain: chosen === undefined,
    });
  }
}

function checkKind(root: Node, kinds: readonly string[], { report }: DocumentContext): void {
  const kind = root.get('kind');
  if (kinds.length === 0 || kind?.isUnknown || kinds.includes(kindOf(root))) return;
  const meant = closest(kindOf(root), kinds);
  const fault = kind ? `has no kind ${show(kind)} (unknown configuration APIs)` : 'needs a kind';
  report(kind ?? root, `${apiVersionOf(root)} ${fault}; it has ${listed(kinds)}.`, {
    fix: kind && meant ? unsafeFix(`Change to ${meant}`, replaceValue(kind, meant)) : undefined,
  });
}
