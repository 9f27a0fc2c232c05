// Which Pod Security level holds for a workload: the one that is asked for, or the one that its Namespace enforces.
import { containersOf, podTemplateOf } from '../../kubernetes/workloads/pods';
import type { Resource } from '../../kubernetes/resource';
import type { Settings } from '../../project/settings';
import { compareVersions, minorVersion } from '../../values/versions';
import type { Node } from '../../text/tree';
import type { Fix, ResourceContext } from '../rule';

type Level = 'baseline' | 'restricted';

/** A pod template with the policy that it is held to. */
export interface JudgedPod {
  readonly level: Level;
  /** The Namespace's label, unless the level was asked for in the settings. */
  readonly enforcedAt: Node | undefined;
  readonly template: Node;
  readonly spec: Node;
  readonly containers: readonly Node[];
  /** The API server's release. */
  readonly server: string;
  /** Whether the policy is that of a release or a later one. */
  readonly isSince: (release: string) => boolean;
}

/** Reports a violation. `control` is the API server's name for it. */
export type Forbid = (control: string, at: Node, problem: string, fix?: Fix) => void;

const LEVELS = ['privileged', 'baseline', 'restricted'] as const;
const ENFORCE = 'pod-security.kubernetes.io/enforce';

export function judgedPod({ resource, scope, settings, release }: ResourceContext): JudgedPod | undefined {
  const template = podTemplateOf(resource);
  const spec = template?.get('spec');
  if (!template || spec?.kind !== 'map') return undefined;
  const asked = askedRank(settings);
  const namespaces =
    resource.namespace === undefined
      ? []
      : scope.find({ kind: 'Namespace', name: resource.namespace, group: '' }).resources;
  // Of several Namespaces with this name, the laxest counts.
  const [namespace] = namespaces.toSorted((a, b) => enforcedRank(a) - enforcedRank(b));
  const enforced = namespace ? enforcedRank(namespace) : 0;
  const level = LEVELS[Math.max(asked, enforced)]!;
  if (level === 'privileged') return undefined;
  const labels = enforced >= asked ? namespace?.root.at('metadata', 'labels') : undefined;
  const containers = [...containersOf(template), ...spec.select('ephemeralContainers[]')];
  const server = release.chosen ?? release.version;
  const pinned = minorVersion(labels?.get(`${ENFORCE}-version`)?.string ?? '') ?? server;
  return {
    level,
    template,
    spec,
    server,
    enforcedAt: labels?.get(ENFORCE),
    containers: containers.filter(({ kind }) => kind === 'map'),
    isSince: (first) => compareVersions(pinned, first) >= 0 && compareVersions(server, first) >= 0,
  };
}

function askedRank({ presets, rules }: Settings): number {
  if (!presets && !rules) return 0;
  const isAsked = (level: Level) => presets?.includes(level) || (rules?.[`pod-security/${level}`] ?? 'off') !== 'off';
  return isAsked('restricted') ? 2 : isAsked('baseline') ? 1 : 0;
}

function enforcedRank({ root }: Resource): number {
  const level = root.at('metadata', 'labels', ENFORCE)?.string;
  return Math.max(0, (LEVELS as readonly unknown[]).indexOf(level));
}

/** From Kubernetes 1.35, root in a user namespace is no root on the node. */
export function hasUserNamespace({ spec, isSince }: JudgedPod): boolean {
  const hostUsers = spec.get('hostUsers');
  return isSince('1.35') && hostUsers !== undefined && hostUsers.boolean !== true;
}

/** The values at a path in the pod's and in each container's security context. */
export function securitySettings({ spec, containers }: JudgedPod, path: string): Node[] {
  return [spec, ...containers].flatMap((owner) => owner.select(`securityContext.${path}`));
}

export function forbidding({ report }: ResourceContext, { level, enforcedAt }: JudgedPod): Forbid {
  const related = enforcedAt && [{ at: enforcedAt, message: 'The Namespace enforces it here' }];
  const effect = enforcedAt
    ? 'Its Namespace enforces that level, so the pod is refused'
    : 'A Namespace that enforces that level refuses the pod';
  return (control, at, problem, fix) =>
    report(at, `${problem} This violates PodSecurity "${level}" (${control}). ${effect}.`, { fix, related });
}
