// Follows a Service through its pods to the Secrets that they mount.
import type { Node } from '../../text/tree';
import { type Reference, REFERENCE_ROWS } from '../references/references';
import { selectAll } from '../references/rows';
import { containersOf, podTemplateOf, selectorOf } from '../workloads/pods';
import type { Resource } from '../resource';
import type { Match, Scope } from '../scope/scope';

const ROWS = REFERENCE_ROWS.filter(({ use, to }) => use === 'volume' && to === 'Secret');

export interface MountedSecret {
  readonly match: Match;
  /** The keys that the volume shows; all if undefined. */
  readonly keys: readonly string[] | undefined;
}

/** Undefined stands for a Secret whose name is unknown. */
type Mounts = readonly (MountedSecret | undefined)[];

export interface Backends {
  /** What each workload behind the Service mounts. */
  readonly workloads: readonly Mounts[];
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
  const mountsOf = (workload: Resource) => secretsOf(workload, target, (volume) => secretsIn(volume, scope, namespace));
  return { workloads: pods.resources.map(mountsOf), isDistant: pods.isDistant };
}

export function workloadsBehind(scope: Scope, { name, namespace }: Pick<Reference, 'name' | 'namespace'>): Resource[] {
  return scope
    .find({ kind: 'Service', group: '', name, namespace })
    .resources.flatMap((service) => scope.podsWith(selectorOf(service) ?? [], service.namespace).resources);
}

function secretsIn(volume: Node, scope: Scope, namespace: string | undefined): Mounts {
  return ROWS.flatMap(({ at, nameAt = 'name', keysAt }) =>
    selectAll(volume, at?.replace('volumes[].', '')).map((source) => {
      const name = source.get(nameAt)?.string;
      if (name === undefined) return undefined;
      const keys = selectAll(source, keysAt).map(({ text }) => text);
      return {
        match: scope.find({ kind: 'Secret', group: '', name, namespace }),
        keys: keys.length > 0 ? keys : undefined,
      };
    }),
  );
}

/** The Secrets of the container that declares the target port, or of all if that one mounts none. */
function secretsOf(workload: Resource, targetPort: string | undefined, mountsOf: (volume: Node) => Mounts): Mounts {
  const template = podTemplateOf(workload);
  if (!template) return [];
  const containers = containersOf(template);
  const declaresTarget = (container: Node) =>
    selectAll(container, 'ports[].{name,containerPort}').some(({ text }) => text === targetPort);
  const mountedBy = (some: Node[]) => {
    const names = new Set(some.flatMap((container) => container.select('volumeMounts[].name').map(({ text }) => text)));
    return template
      .select('spec.volumes[]')
      .filter((volume) => names.has(volume.get('name')?.text ?? ''))
      .flatMap(mountsOf);
  };
  const ofListener = mountedBy(containers.filter(declaresTarget));
  return ofListener.length > 0 ? ofListener : mountedBy(containers);
}
