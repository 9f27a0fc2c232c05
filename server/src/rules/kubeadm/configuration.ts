// What the kubeadm rules share: a document's kind, its schema, its neighbours and the release that reads it.
import { kubernetesDocuments } from '../../kubernetes/classify';
import type { Schema } from '../../schema/schema';
import { sitesOf, type Site } from '../../schema/walk';
import type { Node } from '../../text/tree';
import { minorVersion } from '../../values/versions';
import { excusingBlanks } from '../shared/blanks';
import { documentRule, type DocumentContext, type DocumentRule, type RuleInfo } from '../rule';
import { kubeletSchema, kubeProxySchema } from './component-schemas';
import { v1beta3Kinds, v1beta4Kinds } from './schemas';

export const GROUP = 'kubeadm.k8s.io';
export const V1BETA3 = `${GROUP}/v1beta3`;
export const V1BETA4 = `${GROUP}/v1beta4`;

/** The newest kubeadm that the fields and feature gates were compared with. */
export const NEWEST_KUBEADM = '1.34';

export const COMPONENTS = new Map([
  ['KubeletConfiguration', { apiVersion: 'kubelet.config.k8s.io/v1beta1', schema: kubeletSchema }],
  ['KubeProxyConfiguration', { apiVersion: 'kubeproxy.config.k8s.io/v1alpha1', schema: kubeProxySchema }],
]);

export const kindOf = (root: Node): string => root.get('kind')?.string ?? '';
export const apiVersionOf = (root: Node): string => root.get('apiVersion')?.string ?? '';
export const isKubeadmsOwn = (root: Node): boolean => apiVersionOf(root).startsWith(`${GROUP}/`);

export function kindsIn(apiVersion: string): ReadonlyMap<string, Schema> | undefined {
  return apiVersion === V1BETA4 ? v1beta4Kinds() : apiVersion === V1BETA3 ? v1beta3Kinds() : undefined;
}

function schemaOf(root: Node): Schema | undefined {
  const component = COMPONENTS.get(kindOf(root));
  return component?.apiVersion === apiVersionOf(root)
    ? component.schema()
    : kindsIn(apiVersionOf(root))?.get(kindOf(root));
}

/** A rule for the documents that have a schema, or for those of some kinds. */
export function kubeadmRule(
  rule: RuleInfo & { kinds?: readonly string[]; check(root: Node, context: DocumentContext): void },
): DocumentRule {
  return documentRule({
    ...rule,
    roles: ['kubeadm'],
    check(context) {
      const { root } = context.document;
      if (root && (rule.kinds?.includes(kindOf(root)) ?? true) && schemaOf(root))
        rule.check(root, excusingBlanks(context));
    },
  });
}

export function sites({ document }: DocumentContext): Site[] {
  return sitesOf(document.root!, schemaOf(document.root!)!);
}

/** The file's documents in kubeadm's own group, in their order. */
export function kubeadmDocuments({ db, file }: DocumentContext): Node[] {
  return kubernetesDocuments(db, file).flatMap(({ root }) => (root && isKubeadmsOwn(root) ? [root] : []));
}

export function documentOfKind(context: DocumentContext, kind: string): Node | undefined {
  return kubeadmDocuments(context).find((root) => kindOf(root) === kind);
}

/** The release of kubeadm that the settings name. */
export function chosenRelease({ settings }: DocumentContext): string | undefined {
  return minorVersion(settings.kubernetesVersion ?? '');
}

/** The release that the file installs. The kubeadm that does so is of that release or the next. */
export function installedRelease(context: DocumentContext): string | undefined {
  const cluster = documentOfKind(context, 'ClusterConfiguration');
  return minorVersion(cluster?.get('kubernetesVersion')?.string?.replace(/^(stable|latest)-/, '') ?? '');
}

export function releaseOf(context: DocumentContext): string | undefined {
  return chosenRelease(context) ?? installedRelease(context);
}

/** `1.30` and 1 give `1.31`. */
export function releaseAfter(release: string, steps: number): string {
  return release.replace(/\d+$/, (minor) => String(Number(minor) + steps));
}
