// What the restricted level asks beyond the baseline: some values are forbidden, and some must be written.
import { addField, addItem, combine, replaceValue, type Edits } from '../../text/edit/edits';
import type { Data } from '../../text/edit/render';
import type { Node } from '../../text/tree';
import { listed, quote, show } from '../../text/wording';
import { unsafeFix } from '../rule';
import { change, DEFAULT_CAPABILITIES, removal } from './baseline-controls';
import { hasUserNamespace, securitySettings, type JudgedPod, type Violation } from './policy';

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

export function restrictedViolations(pod: JudgedPod): Violation[] {
  const { spec, containers, isSince } = pod;
  const os = spec.at('os', 'name');
  const isExcused = isSince('1.25') && os !== undefined && os.string !== 'linux';
  const applies = ({ linuxSince }: Requirement) =>
    linuxSince ? isSince(linuxSince) && !isExcused : !hasUserNamespace(pod);
  const requirements = [NO_ESCALATION, DROP_ALL, NON_ROOT, SECCOMP].filter(applies);
  const violations: Violation[] = [];
  // Beside user 0, `runAsNonRoot` would only turn a refused pod into one that cannot start.
  const runsAsRoot = securitySettings(pod, 'runAsUser').some(({ number }) => number === 0);
  const isMendable = (requirement: Requirement) => requirement !== NON_ROOT || !runsAsRoot;
  const forbid = (control: string, at: Node, problem: string, fix?: Violation['fix']) =>
    violations.push({ at, controls: [control], problem, fix });

  for (const source of spec.select('volumes[].*')) {
    if (source.kind !== 'map' || PASSING_VOLUME_FIELDS.includes(source.name!)) continue;
    forbid('restricted volume types', source, `The volume is of the type ${quote(source.name!)}.`);
  }
  for (const requirement of requirements.filter(({ value }) => typeof value === 'boolean')) {
    const wanted = requirement.value === true;
    for (const setting of securitySettings(pod, requirement.field)) {
      if (setting.boolean === !wanted)
        forbid(
          requirement.control,
          setting,
          `"${requirement.field}" must be ${wanted}.`,
          isMendable(requirement) ? change(wanted)(setting) : undefined,
        );
    }
  }
  if (isSince('1.23') && !hasUserNamespace(pod)) {
    for (const user of securitySettings(pod, 'runAsUser'))
      if (user.number === 0) forbid('runAsUser=0', user, 'User 0 is root.');
  }
  for (const capability of requirements.includes(DROP_ALL) ? securitySettings(pod, 'capabilities.add[]') : []) {
    if (capability.text === 'NET_BIND_SERVICE' || !DEFAULT_CAPABILITIES.has(capability.text)) continue;
    forbid(
      DROP_ALL.control,
      capability,
      `The capability ${show(capability)} is added; only NET_BIND_SERVICE may be.`,
      removal(capability),
    );
  }
  for (const container of containers) {
    const lacking = requirements.filter(
      (requirement) => lacks(container, requirement) && !(requirement.isInherited && !lacks(spec, requirement)),
    );
    if (lacking.length === 0) continue;
    const name = container.get('name');
    violations.push({
      at: name ?? container,
      controls: lacking.map(({ control }) => control),
      problem: `The securityContext of container ${name ? show(name) : 'without a name'} lacks ${listed(lacking.map(({ wording }) => wording))}.`,
      fix: lacking.every(isMendable)
        ? unsafeFix('Add the settings that "restricted" asks for', additions(container, lacking))
        : undefined,
    });
  }
  return violations;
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
