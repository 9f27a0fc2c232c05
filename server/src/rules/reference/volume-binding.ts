import { referencesOf } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import type { Scope } from '../../kubernetes/scope/scope';
import { addField, replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { listed, quote, show } from '../../text/wording';
import { parseQuantity } from '../../values/quantity';
import { resourceRule, unsafeFix, type Fix } from '../rule';
import { titleOf } from './links';

/** The default classes that minikube, kind, k3s, MicroK8s and Docker Desktop come with. */
const DEFAULT_CLASSES = ['standard', 'local-path', 'microk8s-hostpath', 'hostpath'];
/** A volume of these types is made by hand, so its class is only a label that pairs it with a claim. */
const HAND_MADE = ['hostPath', 'local', 'nfs', 'iscsi', 'fc'];
const OLD_CLASS = 'volume.beta.kubernetes.io/storage-class';

interface Obstacle {
  readonly at: Node | undefined;
  /** What the volume is or has, after its name. */
  readonly reason: string;
  readonly phrase: string;
  readonly fix?: Fix | undefined;
}

export const volumeBinding = resourceRule({
  id: 'reference/volume-binding',
  severity: 'warning',
  summary: 'A claim names a volume that it cannot bind to.',
  why: `A claim with \`volumeName\` must still agree with the volume on storage class, access modes and volume mode, and ask for no more than its
capacity. Otherwise it stays Pending. A claim that gives no class gets the cluster's default.`,
  prevents: ['Cannot bind to requested volume', 'VolumeMismatch', 'already bound to a different claim'],
  fixes: 'unsafe',
  kinds: ['PersistentVolumeClaim'],
  example: {
    files: {
      'archive.yaml': `
        apiVersion: v1
        kind: PersistentVolume
        metadata: {name: archive}
        spec:
          storageClassName: manual
          capacity: {storage: 2Gi}
          accessModes: [ReadWriteOnce]
          hostPath: {path: /srv/archive}
        ---
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: archive}
        spec:
          volumeName: archive
          storageClassName: manual
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: «5Gi»}`,
    },
  },
  check(context) {
    const link = referencesOf(context.resource).find(({ kind }) => kind === 'PersistentVolume');
    if (!link) return;
    const { resource, scope, report } = context;
    const volumes = scope.find(link).resources;
    const obstacles = volumes.map((volume) => obstacleOf(resource, volume, scope));
    const [first] = obstacles;
    if (!first || obstacles.includes(undefined)) return;
    const volume = volumes[0]!;
    report(first.at ?? link.node, `${titleOf(volume)} ${first.reason}. The claim stays Pending (${first.phrase}).`, {
      related: [{ at: volume.location, message: 'The volume' }],
      fix: first.fix,
    });
  },
});

function obstacleOf(claim: Resource, volume: Resource, scope: Scope): Obstacle | undefined {
  const [requested, provided] = [claim.root.get('spec')!, volume.root.get('spec')];
  if (provided?.kind !== 'map') return undefined;
  // A volume that is reserved for this very claim is bound with no further check.
  const reserved = provided.get('claimRef');
  if (reserved) {
    const [name, namespace] = [reserved.get('name')?.string, reserved.get('namespace')?.string];
    const isOthers =
      (name && claim.name && name !== claim.name) || (namespace && claim.namespace && namespace !== claim.namespace);
    const reason = `is reserved for the claim ${quote([namespace, name].filter(Boolean).join('/'))}`;
    return isOthers ? { at: undefined, reason, phrase: 'already bound to a different claim' } : undefined;
  }
  const [request, capacity] = [requested.at('resources', 'requests', 'storage'), provided.at('capacity', 'storage')];
  const [wanted, held] = [request, capacity].map((size) => (size ? parseQuantity(size.text) : undefined));
  if (wanted !== undefined && held !== undefined && wanted > held)
    return { at: request, reason: `holds only ${show(capacity!)}`, phrase: 'requested PV is too small' };
  const modes = provided.select('accessModes[]');
  const mode = requested
    .select('accessModes[]')
    .find(({ string }) => string && modes.every((other) => other.string && other.text !== string));
  if (mode && modes.length > 0)
    return { at: mode, reason: `offers only ${listed(modes.map(show))}`, phrase: 'incompatible accessMode' };
  const [ours, theirs] = [volumeModeOf(requested), volumeModeOf(provided)];
  if (ours && theirs && ours !== theirs) {
    const reason = `has the volumeMode ${quote(theirs)}`;
    return { at: requested.get('volumeMode'), reason, phrase: 'incompatible volumeMode' };
  }
  return claim.annotation(OLD_CLASS) || volume.annotation(OLD_CLASS)
    ? undefined
    : classObstacle(requested, provided, scope);
}

const volumeModeOf = (spec: Node) => (spec.get('volumeMode') ? spec.get('volumeMode')!.string : 'Filesystem');

function classObstacle(requested: Node, provided: Node, scope: Scope): Obstacle | undefined {
  const [ours, theirs] = [requested.get('storageClassName'), provided.get('storageClassName')];
  const name = theirs?.text ?? '';
  if (ours?.isUnknown || theirs?.isUnknown || (ours ? ours.text === name : mayBeDefault(name, provided, scope)))
    return undefined;
  const has = name ? `the storage class ${quote(name)}` : 'no storage class';
  const edits = ours ? replaceValue(ours, name) : addField(requested, 'storageClassName', name);
  return {
    at: ours,
    reason: `has ${has}, but the claim asks for ${ours ? show(ours) : 'the default'}`,
    phrase: 'storageClassName does not match',
    fix: unsafeFix(`Ask for the class ${quote(name)}`, edits),
  };
}

function mayBeDefault(name: string, volume: Node, scope: Scope): boolean {
  const isDefault = (each: Resource) => each.annotation('storageclass.kubernetes.io/is-default-class')?.text === 'true';
  const { resources, isDistant } = scope.ofKind('StorageClass', isDefault);
  if (resources.some((each) => (each.name ?? name) === name)) return true;
  if (resources.length > 0 && !isDistant) return false;
  return name === '' || DEFAULT_CLASSES.includes(name) || !HAND_MADE.some((type) => volume.get(type));
}
