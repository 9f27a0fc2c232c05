// The controls of the baseline level. Each forbids a value that is written, so each has a line to point at.
import { APPARMOR_ANNOTATION_PREFIX } from '../../kubernetes/workloads/pods';
import { remove, replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { compareVersions } from '../../values/versions';
import { show } from '../../text/wording';
import { unsafeFix, type Fix } from '../rule';
import { hasUserNamespace, securitySettings, type Forbid, type JudgedPod } from './policy';

export const DEFAULT_CAPABILITIES = [
  'AUDIT_WRITE',
  'CHOWN',
  'DAC_OVERRIDE',
  'FOWNER',
  'FSETID',
  'KILL',
  'MKNOD',
  'NET_BIND_SERVICE',
  'SETFCAP',
  'SETGID',
  'SETPCAP',
  'SETUID',
  'SYS_CHROOT',
];

/** By the release that first allows them. */
const SAFE_SYSCTLS = {
  '1.0': [
    'kernel.shm_rmid_forced',
    'net.ipv4.ip_local_port_range',
    'net.ipv4.ip_unprivileged_port_start',
    'net.ipv4.ping_group_range',
    'net.ipv4.tcp_syncookies',
  ],
  '1.27': ['net.ipv4.ip_local_reserved_ports'],
  '1.29': [
    'net.ipv4.tcp_fin_timeout',
    'net.ipv4.tcp_keepalive_intvl',
    'net.ipv4.tcp_keepalive_probes',
    'net.ipv4.tcp_keepalive_time',
  ],
  '1.32': ['net.ipv4.tcp_rmem', 'net.ipv4.tcp_wmem'],
  '1.37': ['net.ipv4.tcp_notsent_lowat', 'net.ipv4.tcp_slow_start_after_idle'],
};
const SELINUX_TYPES = { '1.0': ['container_t', 'container_init_t', 'container_kvm_t'], '1.31': ['container_engine_t'] };
const CONFINING_PROFILES = ['RuntimeDefault', 'Localhost'];
const HANDLERS = ['livenessProbe', 'readinessProbe', 'startupProbe', 'lifecycle.postStart', 'lifecycle.preStop'];

export function checkBaseline(pod: JudgedPod, forbid: Forbid): void {
  checkHostAccess(pod, forbid);
  checkPrivileges(pod, forbid);
  checkProfiles(pod, forbid);
}

function checkHostAccess(pod: JudgedPod, forbid: Forbid): void {
  for (const flag of ['hostNetwork', 'hostPID', 'hostIPC'].flatMap((name) => pod.spec.select(name)).filter(isTrue))
    forbid('host namespaces', flag, `"${flag.name}" shares a namespace of the node.`, removal(flag));
  for (const flag of securitySettings(pod, 'windowsOptions.hostProcess').filter(isTrue))
    forbid('hostProcess', flag, 'The container runs as a process of the node.');
  for (const port of inContainers(pod, 'ports[].hostPort').filter(({ number }) => number))
    forbid('hostPort', port, `Port ${show(port)} is opened on the node.`, removal(port));
  const volumeControl = pod.level === 'restricted' ? 'restricted volume types' : 'hostPath volumes';
  for (const path of pod.spec.select('volumes[].hostPath'))
    forbid(volumeControl, path, 'The volume is a path of the node.');
  if (!pod.isSince('1.34')) return;
  const hostPaths = HANDLERS.flatMap((handler) => [`${handler}.httpGet.host`, `${handler}.tcpSocket.host`]);
  for (const host of hostPaths.flatMap((path) => inContainers(pod, path)).filter(isNoneOf([])))
    forbid('probe or lifecycle host', host, `The kubelet is sent to the host ${show(host)}.`, removal(host));
}

function checkPrivileges(pod: JudgedPod, forbid: Forbid): void {
  const isRestricted = pod.level === 'restricted';
  for (const flag of inContainers(pod, 'securityContext.privileged').filter(isTrue))
    forbid('privileged', flag, 'The container is privileged.', change(flag, false));
  const control = isRestricted && pod.isSince('1.22') ? 'unrestricted capabilities' : 'non-default capabilities';
  for (const added of inContainers(pod, 'securityContext.capabilities.add[]').filter(isNoneOf(DEFAULT_CAPABILITIES)))
    forbid(control, added, `The capability ${show(added)} is added.`, removal(added));
  for (const name of pod.spec.select('securityContext.sysctls[].name').filter(isNoneOf(allowedFor(pod, SAFE_SYSCTLS))))
    forbid('forbidden sysctls', name, `The sysctl ${show(name)} is not among the safe ones.`);
  // Older servers drop procMount before admission sees it.
  if (compareVersions(pod.server, '1.33') < 0 || (!isRestricted && hasUserNamespace(pod))) return;
  for (const mount of inContainers(pod, 'securityContext.procMount').filter(isNoneOf(['Default'])))
    forbid('procMount', mount, '/proc is not masked.', change(mount, 'Default'));
}

/** AppArmor, seccomp and SELinux. */
function checkProfiles(pod: JudgedPod, forbid: Forbid): void {
  const unconfined = (control: string, profile: Node, confining: string) => {
    const problem = `The profile ${show(profile)} does not confine the container.`;
    forbid(control, profile, problem, change(profile, confining));
  };
  for (const profile of pod.template.select('metadata.annotations.*').filter(isNoneOf(['runtime/default']))) {
    if (profile.name!.startsWith(APPARMOR_ANNOTATION_PREFIX) && !profile.text.startsWith('localhost/'))
      unconfined('forbidden AppArmor profile', profile, 'runtime/default');
  }
  const laxTypesOf = (profile: string) => securitySettings(pod, `${profile}.type`).filter(isNoneOf(CONFINING_PROFILES));
  for (const type of laxTypesOf('appArmorProfile')) unconfined('forbidden AppArmor profile', type, 'RuntimeDefault');
  if (pod.isSince('1.19'))
    for (const type of laxTypesOf('seccompProfile')) unconfined('seccompProfile', type, 'RuntimeDefault');
  for (const [name, allowed] of Object.entries({ type: allowedFor(pod, SELINUX_TYPES), user: [], role: [] })) {
    for (const option of securitySettings(pod, `seLinuxOptions.${name}`).filter(isNoneOf(allowed)))
      forbid('seLinuxOptions', option, `The SELinux ${name} is set to ${show(option)}.`, removal(option));
  }
}

const inContainers = ({ containers }: JudgedPod, path: string) =>
  containers.flatMap((container) => container.select(path));
const allowedFor = ({ isSince }: JudgedPod, byRelease: Record<string, string[]>) =>
  Object.entries(byRelease).flatMap(([release, values]) => (isSince(release) ? values : []));
const isTrue = ({ boolean }: Node) => boolean === true;

/** Empty and unknown values pass. */
function isNoneOf(allowed: readonly string[]): (node: Node) => boolean {
  return ({ string }) => string !== undefined && string !== '' && !allowed.includes(string);
}

export function removal(node: Node): Fix | undefined {
  return unsafeFix(`Remove ${node.name === undefined ? show(node) : `"${node.name}"`}`, remove(node));
}

export function change(node: Node, value: string | boolean): Fix | undefined {
  return unsafeFix(`Change to ${value}`, replaceValue(node, value));
}
