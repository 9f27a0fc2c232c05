// Follows a Service through its pods to the Secrets that they mount.
import type { Node } from '../../text/tree';
import type { Reference } from '../references/references';
import { containersOf, podTemplateOf, selectorOf } from '../workloads/pods';
import type { Resource } from '../resource';
import type { Match, Scope } from '../scope/scope';

export interface MountedSecret {
  readonly match: Match;
  /** The keys that the volume shows; all if undefined. */
  readonly keys: readonly string[] | undefined;
}

export interface Backends {
  /** What each workload behind the Service mounts. Undefined stands for a Secret whose name is unknown. */
  readonly workloads: readonly (readonly (MountedSecret | undefined)[])[];
  readonly isDistant: boolean;
}

/** Undefined where the pods are out of view. `port` is the Service's. */
export function backendsOf(
  scope: Scope,
  service: Resource,
  namespace: string | undefined,
  port: number | undefined,
): Backends | undefined {
  const selector = selectorOf(service);
  const pods = selector && scope.podsWith(selector, namespace);
  if (!pods?.resources.length) return undefined;
  const servicePort = service.root.select('spec.ports[]').find((entry) => entry.get('port')?.number === port);
  const target = (servicePort?.get('targetPort') ?? servicePort?.get('port'))?.text;
  const mountsOf = (workload: Resource) =>
    secretSourcesOf(podTemplateOf(workload), target).map((source) => mountOf(source, scope, namespace));
  return { workloads: pods.resources.map(mountsOf), isDistant: pods.isDistant };
}

export function workloadsBehind(scope: Scope, { name, namespace }: Pick<Reference, 'name' | 'namespace'>): Resource[] {
  return scope
    .find({ kind: 'Service', group: '', name, namespace })
    .resources.flatMap((service) => scope.podsWith(selectorOf(service) ?? [], service.namespace).resources);
}

function mountOf(source: Node, scope: Scope, namespace: string | undefined): MountedSecret | undefined {
  const name = (source.get('secretName') ?? source.get('name'))?.string;
  if (name === undefined) return undefined;
  const keys = source.select('items[]').map((item) => item.get('key')?.text ?? '');
  return {
    match: scope.find({ kind: 'Secret', group: '', name, namespace }),
    keys: keys.length > 0 ? keys : undefined,
  };
}

/** Those of the container that declares the target port, or of all if none does. */
function secretSourcesOf(template: Node | undefined, targetPort: string | undefined): Node[] {
  if (!template) return [];
  const containers = containersOf(template);
  const declaresTarget = (container: Node) =>
    [...container.select('ports[].name'), ...container.select('ports[].containerPort')].some(
      ({ text }) => text === targetPort,
    );
  const sourcesOf = (some: Node[]) => {
    const mounted = new Set(
      some.flatMap((container) => container.select('volumeMounts[].name').map(({ text }) => text)),
    );
    const volumes = template.select('spec.volumes[]').filter((volume) => mounted.has(volume.get('name')?.text ?? ''));
    return volumes.flatMap((volume) => [...volume.select('secret'), ...volume.select('projected.sources[].secret')]);
  };
  const ofListener = sourcesOf(containers.filter(declaresTarget));
  return ofListener.length > 0 ? ofListener : sourcesOf(containers);
}
