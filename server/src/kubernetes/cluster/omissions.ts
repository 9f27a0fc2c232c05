// Where a file leaves out what an earlier version of it wrote, so that applying it would reset a stored value.
import type { Node } from '../../text/tree';
import { isWrittenBy, type FieldSet } from './authorship';
import { counterpartOf } from './changes';

export interface Omission {
  /** The collection in the file that lacks it. */
  readonly holder: Node;
  readonly stored: Node;
}

/** What the server puts back in a field that is left out. */
const DEFAULTS: Readonly<Record<string, string | number>> = {
  completionMode: 'NonIndexed',
  completions: 1,
  defaultMode: 0o644,
  divisor: '0',
  dnsPolicy: 'ClusterFirst',
  expirationSeconds: 3600,
  failureThreshold: 3,
  path: '/',
  periodSeconds: 10,
  phase: 'Pending',
  podManagementPolicy: 'OrderedReady',
  preemptionPolicy: 'PreemptLowerPriority',
  protocol: 'TCP',
  reclaimPolicy: 'Delete',
  schedulerName: 'default-scheduler',
  scheme: 'HTTP',
  status: 'True',
  successThreshold: 1,
  terminationGracePeriodSeconds: 30,
  terminationMessagePath: '/dev/termination-log',
  terminationMessagePolicy: 'File',
  timeoutSeconds: 1,
  type: 'Opaque',
  volumeBindingMode: 'Immediate',
  volumeMode: 'Filesystem',
};

/** The server fills in one of each pair from the other, so leaving one out resets nothing. */
const MIRRORED = new Set(['serviceAccount', 'serviceAccountName', 'dataSource', 'dataSourceRef']);

/** Their defaults depend on other fields, or on the type of a volume. */
const FILLED_IN = new Set([
  'apiVersion',
  'kind',
  'imagePullPolicy',
  'pullPolicy',
  'resizePolicy',
  'hostPort',
  'cachingMode',
  'fsType',
  'iscsiInterface',
  'keyring',
  'pool',
  'storageMode',
  'user',
]);

/** Whether the server may have put this value into `holder` by itself, so that spelling it out changes nothing. */
export function mayBeDefault(field: Node, holder: Node): boolean {
  const { name = '', value } = field;
  const image = holder.get('image')?.string;
  if (name === 'imagePullPolicy' && image !== undefined)
    return value === (/:latest(@|$)/.test(image) || !/[:@][^/]*$/.test(image) ? 'Always' : 'IfNotPresent');
  if (name === 'status' && field.kind === 'map') return field.fields.every((member) => mayBeDefault(member, field));
  if (name === 'volumeLifecycleModes') return field.items.every(({ text }) => text === 'Persistent');
  return FILLED_IN.has(name) || (value !== undefined && value === DEFAULTS[name]);
}

/** The first stored value at or below `path` that one of the `authors` wrote and the file no longer has. */
export function firstOmission(
  written: Node,
  stored: Node,
  path: readonly string[],
  authors: readonly FieldSet[],
): Omission | undefined {
  if (mayHideMembers(written)) return undefined;
  const [step, ...rest] = path;
  for (const [index, member] of (step === undefined ? stored.children : stored.select(step)).entries()) {
    const counterpart = counterpartOf(member, index, written);
    const omission = counterpart && firstOmission(counterpart, member, rest, authors);
    if (omission) return omission;
    const lost = counterpart ? undefined : member.at(...rest);
    if (lost && wasChosen(lost, authors)) return { holder: written, stored: lost };
  }
  return undefined;
}

function mayHideMembers(written: Node): boolean {
  return written.isUnknown || written.hasUnknownKey || written.items.some(({ holdsUnknown }) => holdsUnknown);
}

/** Defaults are filled in before authorship is recorded, so only a value other than the default was surely in a file. */
function wasChosen(stored: Node, authors: readonly FieldSet[]): boolean {
  const { name = '' } = stored;
  if (FILLED_IN.has(name) || MIRRORED.has(name)) return false;
  if (stored.kind !== 'scalar') return stored.children.some((child) => wasChosen(child, authors));
  return Boolean(stored.value) && stored.value !== DEFAULTS[name] && isWrittenBy(authors, stored);
}
