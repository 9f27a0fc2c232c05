// Where cert-manager looks for the Secrets of ClusterIssuers.
import { containersOf, podTemplateOf } from '../../kubernetes/workloads/pods';
import type { Resource } from '../../kubernetes/resource';
import type { Scope } from '../../kubernetes/scope/scope';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';

export interface ResourceNamespace {
  /** Undefined if the installation is in view but does not tell. */
  readonly name: string | undefined;
  readonly at: Span;
}

export const USUAL_NAMESPACE = 'cert-manager';

const FLAG = '--cluster-resource-namespace';

/** Undefined if no installation of cert-manager is in view. */
export function resourceNamespaceIn(scope: Scope): ResourceNamespace | undefined {
  const [first, ...others] = installationsIn(scope);
  return first && (others.every(({ name }) => name === first.name) ? first : { ...first, name: undefined });
}

function installationsIn(scope: Scope): ResourceNamespace[] {
  const controllers = scope.ofKind('Deployment', (deployment) => controllerIn(deployment) !== undefined).resources;
  if (controllers.length > 0) return controllers.map(fromController);
  const releases = scope.ofKind('HelmRelease', isChartRelease).resources;
  if (releases.length > 0) return releases.map(fromRelease);
  return scope
    .ofKind('Application', (application) => chartSourceOf(application) !== undefined)
    .resources.map(fromApplication);
}

function controllerIn(deployment: Resource): Node | undefined {
  const template = podTemplateOf(deployment);
  return (
    template &&
    containersOf(template).find((container) => /cert-manager-controller\b/.test(container.get('image')?.text ?? ''))
  );
}

function fromController(deployment: Resource): ResourceNamespace {
  const container = controllerIn(deployment)!;
  const words = [...container.select('command[]'), ...container.select('args[]')];
  const index = words.findLastIndex(({ text }) => text === FLAG || text.startsWith(`${FLAG}=`));
  if (index < 0) {
    const mayBeSet =
      container.get('args')?.isUnknown || words.some(({ text, isUnknown }) => isUnknown || text.startsWith('--config'));
    return { name: mayBeSet ? undefined : 'kube-system', at: deployment.location };
  }
  const at = words[index]!.text === FLAG ? (words[index + 1] ?? words[index]!) : words[index]!;
  const value = at.string?.replace(`${FLAG}=`, '');
  const variable = /^\$\((\w+)\)$/.exec(value ?? '')?.[1];
  if (variable === undefined) return { name: value, at };
  const entry = container.select('env[]').find((item) => item.get('name')?.text === variable);
  const isOwnNamespace = entry?.at('valueFrom', 'fieldRef', 'fieldPath')?.text === 'metadata.namespace';
  return { name: isOwnNamespace ? deployment.namespace : entry?.get('value')?.string, at };
}

function isChartRelease({ root }: Resource): boolean {
  return (root.at('spec', 'chart', 'spec', 'chart') ?? root.at('spec', 'chartRef', 'name'))?.text === 'cert-manager';
}

function fromRelease({ root, namespace, location }: Resource): ResourceNamespace {
  const given = root.at('spec', 'values', 'clusterResourceNamespace');
  if (given) return { name: given.string, at: given };
  const target = root.at('spec', 'values', 'namespace') ?? root.at('spec', 'targetNamespace');
  const mayBeSet =
    root.at('spec', 'valuesFrom') ??
    root.at('spec', 'values', 'extraArgs')?.items.find(({ text }) => text.startsWith(FLAG));
  const name = target ? target.string : namespace;
  return { name: mayBeSet ? undefined : name, at: target ?? location };
}

function chartSourceOf({ root }: Resource): Node | undefined {
  return [...root.select('spec.source'), ...root.select('spec.sources[]')].find(
    (source) => source.get('chart')?.text === 'cert-manager',
  );
}

/** Argo CD takes values in four ways, so any mention of the setting, or a file of values, leaves it open. */
function fromApplication(application: Resource): ResourceNamespace {
  const helm = chartSourceOf(application)?.get('helm');
  const mayBeSet =
    helm?.get('valueFiles') !== undefined || /cluster-?resource-?namespace/i.test(JSON.stringify(helm ?? {}));
  const destination = application.root.at('spec', 'destination', 'namespace');
  return { name: mayBeSet ? undefined : destination?.string, at: destination ?? application.location };
}
