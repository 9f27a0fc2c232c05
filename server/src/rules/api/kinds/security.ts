// Security contexts, and what a pod's operating system and host namespaces rule out.
import type { Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import {
  alwaysChecked,
  before,
  between,
  checkedSince,
  containerSites,
  dnsSubdomain,
  each,
  fieldValue,
  fieldValueAt,
  forbidden,
  is,
  isOff,
  matching,
  MAX_INT32,
  maxLength,
  must,
  notEmptyIfSet,
  oncePerPod,
  oneOf,
  optional,
  podSpecOf,
  relativePath,
  required,
  sameFor,
  since,
  siteAt,
  trimmed,
  uniqueBy,
  unlessZero,
  UNSET,
  when,
  type Constraint,
  type Spec,
  type TypeTable,
} from '../constraints';
import { inContainers } from './container';

const LINUX_ONLY = ['appArmorProfile', 'seLinuxOptions', 'seccompProfile', 'runAsUser', 'runAsGroup'];
const LINUX_ONLY_IN_PODS = [
  ...LINUX_ONLY,
  'fsGroup',
  'fsGroupChangePolicy',
  'sysctls',
  'supplementalGroups',
  'supplementalGroupsPolicy',
  'seLinuxChangePolicy',
];
const LINUX_ONLY_IN_CONTAINERS = [
  ...LINUX_ONLY,
  'capabilities',
  'readOnlyRootFilesystem',
  'privileged',
  'allowPrivilegeEscalation',
  'procMount',
];
const SYSCTL = /^([a-z\d]([a-z\d_-]*[a-z\d])?[./])*[a-z\d]([a-z\d_-]*[a-z\d])?$/;
const IPC_SYSCTL = /^(kernel[./](sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)$|fs[./]mqueue[./])/;

const id = between(0, MAX_INT32);
const refusesSysctls = (pattern: RegExp, what: string): Spec => {
  const name = must(`not be ${what}`, (text) => !pattern.test(text), { kind: 'conflict' });
  return { securityContext: { sysctls: each({ name }) } };
};

const profile = (path: Spec): Spec => [
  when(is('type', 'Localhost'), { localhostProfile: path }),
  when(is('type', 'RuntimeDefault', 'Unconfined'), { localhostProfile: [notEmptyIfSet, forbidden] }),
];

/** An empty path will do for seccomp, but none will not. */
const namesItsProfile: Constraint = (site, validator) => {
  const isAbsent = !site.node.get('localhostProfile') && fieldValue(site.node, 'localhostProfile') === UNSET;
  if (isAbsent && !validator.isMisplaced(site.node, 'localhostProfile'))
    validator.refuse('missing', site, '"localhostProfile" must be set');
};

const NETBIOS_NAME = /^[^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}$/;
const DNS_NAME = /^(?=.{0,255}$)[a-z\d]([a-z\d-]{0,61}[a-z\d])?(\.[a-z\d]([a-z\d-]{0,61}[a-z\d])?)*$/i;

const windowsUser = must('be a Windows user name, with or without a domain and a backslash before it', (text) => {
  const [user = '', domain, ...more] = text.split('\\').reverse();
  const isDomain = domain === undefined || NETBIOS_NAME.test(domain) || DNS_NAME.test(domain);
  const isUser = user.length <= 104 && /[^. ]/.test(user) && !/["/:;|=,+*?<>@[\]]/.test(user);
  return more.length === 0 && isDomain && isUser && !/\p{Cc}/u.test(text);
});

const hostProcessOf = (holder: Node) => fieldValueAt(holder, 'securityContext', 'windowsOptions', 'hostProcess');
const hostProcessSite = (holder: Site) => siteAt(holder, 'securityContext', 'windowsOptions', 'hostProcess');

const hostProcessesAgree: Constraint = (podSpec, validator) => {
  const containers = containerSites(podSpec);
  const ofPod = hostProcessOf(podSpec.node);
  const own = containers.map(({ node }) => hostProcessOf(node));
  if (ofPod === undefined || own.includes(undefined)) return;
  const refuse = (holder: Site, demand: string) =>
    validator.refuse('conflict', hostProcessSite(holder) ?? hostProcessSite(podSpec)!, demand);
  const differing = ofPod !== UNSET && containers.find((_, index) => own[index] === !ofPod);
  if (differing) return refuse(differing, `"hostProcess" must be identical to the pod's if both are specified`);
  const effective = own.map((value) => (value === UNSET ? ofPod : value) === true);
  const first = containers[effective.indexOf(true)];
  if (!first) return;
  if (effective.includes(false)) refuse(first, 'if a pod has any hostProcess containers then all must be');
  else if (isOff(fieldValue(podSpec.node, 'hostNetwork')))
    refuse(first, 'a pod with hostProcess containers needs "hostNetwork: true"');
};

const unmaskedOnlyInUserNamespace: Constraint = (site, validator) => {
  const hostUsers = fieldValue(podSpecOf(site)?.node, 'hostUsers');
  if (site.node.string === 'Unmasked' && (hostUsers === UNSET || hostUsers === true))
    validator.refuse('conflict', site, '"hostUsers" must be false to use Unmasked');
};

export const securityTypes: TypeTable = {
  'core.v1.PodSpec': [
    when(is('hostPID', true), { shareProcessNamespace: unlessZero(forbidden) }),
    when(is('hostNetwork', true), refusesSysctls(/^net[./]/, 'a network setting')),
    when(is('hostIPC', true), refusesSysctls(IPC_SYSCTL, 'an IPC setting')),
    when(
      is('hostUsers', false),
      since('1.33', sameFor(['hostNetwork', 'hostPID', 'hostIPC'], unlessZero(forbidden))),
      since('1.34', inContainers({ volumeDevices: forbidden })),
    ),
    when(
      is('os.name', 'linux'),
      { securityContext: { windowsOptions: forbidden } },
      inContainers({ securityContext: { windowsOptions: forbidden } }),
    ),
    when(
      is('os.name', 'windows'),
      {
        hostUsers: since('1.33', forbidden),
        hostPID: unlessZero(forbidden),
        hostIPC: unlessZero(forbidden),
        shareProcessNamespace: forbidden,
      },
      { securityContext: sameFor(LINUX_ONLY_IN_PODS, forbidden) },
      inContainers({ securityContext: alwaysChecked(sameFor(LINUX_ONLY_IN_CONTAINERS, forbidden)) }),
    ),
  ],
  'core.v1.PodSecurityContext': {
    ...sameFor(['runAsUser', 'runAsGroup', 'fsGroup'], id),
    fsGroupChangePolicy: notEmptyIfSet,
    seLinuxChangePolicy: [
      notEmptyIfSet,
      oneOf('Recursive', 'MountOption'),
      before('1.35', oneOf('Recursive')),
      checkedSince('1.33'),
    ],
    supplementalGroups: each(id),
    supplementalGroupsPolicy: [notEmptyIfSet, checkedSince('1.33')],
    sysctls: uniqueBy('name'),
  },
  'core.v1.Sysctl': {
    name: [maxLength(253), matching(SYSCTL, 'be lower-case words between dots or slashes')],
    value: optional,
  },
  'core.v1.SecurityContext': [
    { runAsUser: id, runAsGroup: id, procMount: [notEmptyIfSet, unmaskedOnlyInUserNamespace, checkedSince('1.33')] },
    when(is('allowPrivilegeEscalation', false), {
      privileged: unlessZero(forbidden),
      capabilities: { add: each(matching(/^(?!CAP_SYS_ADMIN$)/, 'not be CAP_SYS_ADMIN')) },
    }),
  ],
  'core.v1.SeccompProfile': [profile(relativePath), when(is('type', 'Localhost'), namesItsProfile)],
  'core.v1.AppArmorProfile': profile([required, maxLength(4095), trimmed]),
  'core.v1.WindowsSecurityContextOptions': {
    gmsaCredentialSpec: [notEmptyIfSet, maxLength(64 * 1024)],
    gmsaCredentialSpecName: [notEmptyIfSet, dnsSubdomain],
    hostProcess: oncePerPod(hostProcessesAgree),
    runAsUserName: [notEmptyIfSet, windowsUser],
  },
};
