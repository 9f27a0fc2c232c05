// The objects that make a controller deploy others.
import type { Resource } from '../kubernetes/resource';
import type { Node } from '../text/tree';

const is = (kind: string, group: string) => (resource: Resource) => resource.kind === kind && resource.group === group;

export const isFluxKustomization = is('Kustomization', 'kustomize.toolkit.fluxcd.io');
export const isHelmRelease = is('HelmRelease', 'helm.toolkit.fluxcd.io');
export const isApplication = is('Application', 'argoproj.io');
export const isApplicationSet = is('ApplicationSet', 'argoproj.io');

/** Whether a root may begin at it. A HelmRelease deploys no further file. */
export function deploysFiles(resource: Resource): boolean {
  return isFluxKustomization(resource) || isApplication(resource) || isApplicationSet(resource);
}

export const isDeployer = (resource: Resource): boolean => deploysFiles(resource) || isHelmRelease(resource);

/** Such as `Kustomization flux-system/apps`. A name that is filled in later keeps its placeholder. */
export function deployerLabel({ kind, namespace, root }: Resource): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${root.at('metadata', 'name')?.text ?? ''}`;
}

/** `sources` hides `source`. */
export function applicationSources(spec: Node | undefined): Node[] {
  const several = spec?.select('sources[]') ?? [];
  return several.length > 0 ? several : (spec?.select('source') ?? []);
}
