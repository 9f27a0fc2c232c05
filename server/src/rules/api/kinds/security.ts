// Security contexts, and what a pod's operating system and host namespaces rule out.
import type { Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import {
  alike,
  before,
  between,
  checkedSince,
  containerSites,
  dnsSubdomain,
  each,
  enclosing,
  filled,
  forbidden,
  is,
  longest,
  matching,
  MAX_INT32,
  must,
  oneOf,
  onItsPod,
  optional,
  regardless,
  relativePath,
  required,
  settingAt,
  settingOf,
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
} from '../vocabulary';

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
const inContainers = (spec: Spec): Spec => alike(['containers', 'initContainers'], each(spec));
const sysctlsNamed = (spec: Spec): Spec => ({ securityContext: { sysctls: each({ name: spec }) } });

const profile = (path: Spec): Spec => [
  when(is('type', 'Localhost'), { localhostProfile: path }),
  when(is('type', 'RuntimeDefault', 'Unconfined'), { localhostProfile: [filled, forbidden] }),
];

/** An empty path will do for seccomp, but none will not. */
const namesItsProfile: Constraint = (site, judge) => {
  const isAbsent = !site.node.get('localhostProfile') && settingOf(site.node, 'localhostProfile') === UNSET;
  if (isAbsent && !judge.isMisplaced(site.node, 'localhostProfile'))
    judge.refuse('missing', site, '"localhostProfile" must be set');
};

const windowsUser = must('be a Windows user name, with or without a domain and a backslash before it', (text) => {
  const [user = '', domain, ...more] = text.split('\\').reverse();
  const isNetBios = /^[^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}$/.test(domain ?? 'none');
  const isDomain =
    isNetBios ||
    (domain!.length < 256 && /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?(\.[a-z\d]([a-z\d-]{0,61}[a-z\d])?)*$/i.test(domain!));
  return (
    more.length === 0 &&
    isDomain &&
    user.length <= 104 &&
    /[^. ]/.test(user) &&
    !/["/:;|=,+*?<>@[\]]/.test(user) &&
    !/\p{Cc}/u.test(text)
  );
});

const hostProcessOf = (holder: Node) => settingAt(holder, 'securityContext', 'windowsOptions', 'hostProcess');
const hostProcessSite = (holder: Site) => siteAt(holder, 'securityContext', 'windowsOptions', 'hostProcess');

const hostProcessesAgree: Constraint = (podSpec, judge) => {
  const containers = containerSites(podSpec);
  const ofPod = hostProcessOf(podSpec.node);
  const own = containers.map(({ node }) => hostProcessOf(node));
  if (ofPod === undefined || own.includes(undefined)) return;
  const dissenter = ofPod === UNSET ? undefined : containers.find((_, index) => own[index] === !ofPod);
  if (dissenter)
    return judge.refuse(
      'conflict',
      hostProcessSite(dissenter)!,
      `"hostProcess" must be identical to the pod's if both are specified`,
    );
  const effective = own.map((setting) => (setting === UNSET ? ofPod : setting) === true);
  if (!effective.includes(true)) return;
  const site = hostProcessSite(containers[effective.indexOf(true)]!) ?? hostProcessSite(podSpec)!;
  const hostNetwork = settingOf(podSpec.node, 'hostNetwork');
  if (effective.includes(false))
    return judge.refuse('conflict', site, 'if a pod has any hostProcess containers then all must be');
  if (hostNetwork === UNSET || hostNetwork === false)
    judge.refuse('conflict', site, 'a pod with hostProcess containers needs "hostNetwork: true"');
};

const unmaskedOnlyInUserNamespace: Constraint = (site, judge) => {
  const hostUsers = settingOf(enclosing(site, 'core.v1.PodSpec')?.node, 'hostUsers');
  if (site.node.string === 'Unmasked' && (hostUsers === UNSET || hostUsers === true)) {
    judge.refuse('conflict', site, '"hostUsers" must be false to use Unmasked');
  }
};

export const securityTypes: TypeTable = {
  'core.v1.PodSpec': [
    when(is('hostPID', true), { shareProcessNamespace: unlessZero(forbidden) }),
    when(
      is('hostNetwork', true),
      sysctlsNamed(must('not be a network setting', (name) => !/^net[./]/.test(name), undefined, 'conflict')),
    ),
    when(
      is('hostIPC', true),
      sysctlsNamed(must('not be an IPC setting', (name) => !IPC_SYSCTL.test(name), undefined, 'conflict')),
    ),
    when(
      is('hostUsers', false),
      since('1.33', alike(['hostNetwork', 'hostPID', 'hostIPC'], unlessZero(forbidden))),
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
      { securityContext: alike(LINUX_ONLY_IN_PODS, forbidden) },
      inContainers({ securityContext: regardless(alike(LINUX_ONLY_IN_CONTAINERS, forbidden)) }),
    ),
  ],
  'core.v1.PodSecurityContext': {
    ...alike(['runAsUser', 'runAsGroup', 'fsGroup'], id),
    fsGroupChangePolicy: filled,
    seLinuxChangePolicy: [
      filled,
      oneOf('Recursive', 'MountOption'),
      before('1.35', oneOf('Recursive')),
      checkedSince('1.33'),
    ],
    supplementalGroups: each(id),
    supplementalGroupsPolicy: [filled, checkedSince('1.33')],
    sysctls: uniqueBy('name'),
  },
  'core.v1.Sysctl': {
    name: [longest(253), matching(SYSCTL, 'be lower-case words between dots or slashes')],
    value: optional,
  },
  'core.v1.SecurityContext': [
    { runAsUser: id, runAsGroup: id, procMount: [filled, unmaskedOnlyInUserNamespace, checkedSince('1.33')] },
    when(is('allowPrivilegeEscalation', false), {
      privileged: unlessZero(forbidden),
      capabilities: { add: each(matching(/^(?!CAP_SYS_ADMIN$)/, 'not be CAP_SYS_ADMIN')) },
    }),
  ],
  'core.v1.SeccompProfile': [profile(relativePath), when(is('type', 'Localhost'), namesItsProfile)],
  'core.v1.AppArmorProfile': profile([required, longest(4095), trimmed]),
  'core.v1.WindowsSecurityContextOptions': {
    gmsaCredentialSpec: [filled, longest(64 * 1024)],
    gmsaCredentialSpecName: [filled, dnsSubdomain],
    hostProcess: onItsPod(hostProcessesAgree),
    runAsUserName: [filled, windowsUser],
  },
};
