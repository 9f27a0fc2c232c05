// What the restricted level asks beyond the baseline: some values are forbidden, and some must be written.
import { addField, addItem, combine, replaceValue, type Edits } from '../../text/edit/edits';
import type { Data } from '../../text/edit/render';
import type { Node } from '../../text/tree';
import { listed, quote, show } from '../../text/wording';
import { unsafeFix } from '../rule';
import { change, DEFAULT_CAPABILITIES, removal } from './baseline-controls';
import { hasUserNamespace, securitySettings, type Forbid, type JudgedPod } from './policy';

/** `name` is no source, and the baseline reports `hostPath`. */
const PASSING_VOLUME_FIELDS = [
  'name',
  'hostPath',
  'configMap',
  'csi',
  'downwardAPI',
  'emptyDir',
  'ephemeral',
  'image',
  'persistentVolumeClaim',
  'projected',
  'secret',
];

/** A setting that every container needs in its security context. */
interface Requirement {
  readonly control: string;
  readonly field: string;
  readonly value: Data;
  readonly wording: string;
  /** The first release that asks for it of Linux pods; from 1.25, Windows pods are excused. */
  readonly linuxSince?: string;
  /** The pod's security context may set it for all. */
  readonly isInherited?: boolean;
}

const NO_ESCALATION: Requirement = {
  control: 'allowPrivilegeEscalation != false',
  field: 'allowPrivilegeEscalation',
  value: false,
  wording: 'allowPrivilegeEscalation: false',
  linuxSince: '1.8',
};
const DROP_ALL: Requirement = {
  control: 'unrestricted capabilities',
  field: 'capabilities',
  value: { drop: ['ALL'] },
  wording: 'capabilities.drop: [ALL]',
  linuxSince: '1.22',
};
const NON_ROOT: Requirement = {
  control: 'runAsNonRoot != true',
  field: 'runAsNonRoot',
  value: true,
  wording: 'runAsNonRoot: true',
  isInherited: true,
};
const SECCOMP: Requirement = {
  control: 'seccompProfile',
  field: 'seccompProfile',
  value: { type: 'RuntimeDefault' },
  wording: 'seccompProfile.type: RuntimeDefault',
  linuxSince: '1.19',
  isInherited: true,
};

export function checkRestricted(pod: JudgedPod, forbid: Forbid): void {
  for (const source of pod.spec.select('volumes[].*')) {
    if (source.kind === 'map' && !PASSING_VOLUME_FIELDS.includes(source.name!))
      forbid('restricted volume types', source, `The volume is of the type ${quote(source.name!)}.`);
  }
  const rootUsers = securitySettings(pod, 'runAsUser').filter(({ number }) => number === 0);
  if (pod.isSince('1.23') && !hasUserNamespace(pod))
    for (const user of rootUsers) forbid('runAsUser=0', user, 'User 0 is root.');

  const requirements = [NO_ESCALATION, DROP_ALL, NON_ROOT, SECCOMP].filter((requirement) => applies(requirement, pod));
  // Beside user 0, `runAsNonRoot` would only turn a refused pod into one that cannot start.
  const isMendable = (requirement: Requirement) => requirement !== NON_ROOT || rootUsers.length === 0;
  for (const requirement of requirements) {
    const { control, field, value } = requirement;
    if (typeof value !== 'boolean') continue;
    for (const flag of securitySettings(pod, field).filter(({ boolean }) => boolean === !value))
      forbid(control, flag, `"${field}" must be ${value}.`, isMendable(requirement) ? change(flag, value) : undefined);
  }
  // The baseline reports the capabilities beyond the default ones.
  for (const added of requirements.includes(DROP_ALL) ? securitySettings(pod, 'capabilities.add[]') : []) {
    if (added.text === 'NET_BIND_SERVICE' || !DEFAULT_CAPABILITIES.includes(added.text)) continue;
    const problem = `The capability ${show(added)} is added; only NET_BIND_SERVICE may be.`;
    forbid(DROP_ALL.control, added, problem, removal(added));
  }
  const ownRequirements = requirements.filter(
    (requirement) => !requirement.isInherited || lacks(pod.spec, requirement),
  );
  for (const container of pod.containers) {
    const lacking = ownRequirements.filter((requirement) => lacks(container, requirement));
    if (lacking.length === 0) continue;
    const name = container.get('name');
    const edits = lacking.every(isMendable) ? additions(container, lacking) : undefined;
    forbid(
      lacking.map(({ control }) => control).join(', '),
      name ?? container,
      `The securityContext of container ${name ? show(name) : 'without a name'} lacks ${listed(lacking.map(({ wording }) => wording))}.`,
      unsafeFix('Add the settings that "restricted" asks for', edits),
    );
  }
}

function applies({ linuxSince }: Requirement, pod: JudgedPod): boolean {
  if (!linuxSince) return !hasUserNamespace(pod);
  const os = pod.spec.at('os', 'name');
  return pod.isSince(linuxSince) && !(pod.isSince('1.25') && os && os.string !== 'linux');
}

function lacks(owner: Node, requirement: Requirement): boolean {
  const context = owner.get('securityContext');
  const setting = context?.get(requirement.field);
  if (context?.isUnknown || context?.hasUnknownKey) return false;
  if (!setting || requirement !== DROP_ALL) return !setting;
  const drop = setting.get('drop');
  return !setting.isUnknown && !drop?.holdsUnknown && !drop?.items.some(({ text }) => text === 'ALL');
}

function additions(container: Node, lacking: readonly Requirement[]): Edits {
  const context = container.field('securityContext');
  const all = Object.fromEntries(lacking.map(({ field, value }) => [field, value]));
  if (!context) return addField(container, 'securityContext', all);
  if (context.fields.length === 0) return replaceValue(context, all);
  // Edits within a present field go first, as they may end where the added fields begin.
  const present = lacking.filter(({ field }) => context.field(field));
  const absent = lacking.filter(({ field }) => !context.field(field));
  return combine(
    ...present.map(({ field, value }) => complete(context.field(field)!, value)),
    ...absent.map(({ field, value }) => addField(context, field, value)),
  );
}

/** A field with no value, or capabilities that do not drop all. */
function complete(setting: Node, value: Data): Edits {
  if (setting.fields.length === 0) return replaceValue(setting, value);
  const drop = setting.field('drop');
  return drop ? addItem(drop, 'ALL') : addField(setting, 'drop', ['ALL']);
}
