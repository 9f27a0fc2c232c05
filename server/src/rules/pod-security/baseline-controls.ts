// The controls of the baseline level. Each forbids a value that is written, so each has a line to point at.
import { APPARMOR_ANNOTATION_PREFIX } from '../../kubernetes/workloads/pods';
import { remove, replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { compareVersions } from '../../values/versions';
import { show } from '../../text/wording';
import { unsafeFix, type Fix } from '../rule';
import { hasUserNamespace, securitySettings, type JudgedPod, type Violation } from './policy';

export const DEFAULT_CAPABILITIES = new Set([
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
]);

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

export function baselineViolations(pod: JudgedPod): Violation[] {
  const { spec, containers, template, isSince } = pod;
  const violations: Violation[] = [];
  const forbid = (
    control: string,
    nodes: readonly Node[],
    problem: (node: Node) => string,
    fix: (node: Node) => Fix | undefined,
  ) => {
    for (const at of nodes) violations.push({ at, controls: [control], problem: problem(at), fix: fix(at) });
  };
  const inContainers = (path: string) => containers.flatMap((container) => container.select(path));
  const allowed = (byRelease: Record<string, string[]>) =>
    Object.entries(byRelease).flatMap(([release, values]) => (isSince(release) ? values : []));
  const isRestricted = pod.level === 'restricted';

  const hostNamespaces = ['hostNetwork', 'hostPID', 'hostIPC'].flatMap((name) => spec.get(name) ?? []);
  forbid(
    'host namespaces',
    hostNamespaces.filter(isTrue),
    ({ name }) => `"${name}" shares a namespace of the node.`,
    removal,
  );
  forbid(
    'privileged',
    inContainers('securityContext.privileged').filter(isTrue),
    () => 'The container is privileged.',
    change(false),
  );
  const hostProcesses = securitySettings(pod, 'windowsOptions.hostProcess').filter(isTrue);
  forbid('hostProcess', hostProcesses, () => 'The container runs as a process of the node.', noFix);
  forbid(
    'hostPort',
    inContainers('ports[].hostPort').filter(({ number }) => number),
    (port) => `Port ${show(port)} is opened on the node.`,
    removal,
  );
  const hostPaths = spec.select('volumes[].hostPath');
  forbid(
    isRestricted ? 'restricted volume types' : 'hostPath volumes',
    hostPaths,
    () => 'The volume is a path of the node.',
    noFix,
  );
  forbid(
    isRestricted && isSince('1.22') ? 'unrestricted capabilities' : 'non-default capabilities',
    inContainers('securityContext.capabilities.add[]').filter(isNoneOf([...DEFAULT_CAPABILITIES])),
    (capability) => `The capability ${show(capability)} is added.`,
    removal,
  );

  const annotations = template
    .select('metadata.annotations.*')
    .filter(({ name }) => name?.startsWith(APPARMOR_ANNOTATION_PREFIX));
  const unconfined = (profile: Node) => `The profile ${show(profile)} does not confine the container.`;
  const isForbiddenProfile = ({ string }: Node) =>
    string && string !== 'runtime/default' && !string.startsWith('localhost/');
  forbid('forbidden AppArmor profile', annotations.filter(isForbiddenProfile), unconfined, change('runtime/default'));
  const laxTypesOf = (profile: string) => securitySettings(pod, `${profile}.type`).filter(isNoneOf(CONFINING_PROFILES));
  forbid('forbidden AppArmor profile', laxTypesOf('appArmorProfile'), unconfined, change('RuntimeDefault'));
  if (isSince('1.19')) forbid('seccompProfile', laxTypesOf('seccompProfile'), unconfined, change('RuntimeDefault'));

  const selinuxTypes = securitySettings(pod, 'seLinuxOptions.type').filter(isNoneOf(allowed(SELINUX_TYPES)));
  const selinuxIdentities = ['user', 'role']
    .flatMap((name) => securitySettings(pod, `seLinuxOptions.${name}`))
    .filter(isNoneOf([]));
  forbid(
    'seLinuxOptions',
    [...selinuxTypes, ...selinuxIdentities],
    (option) => `The SELinux ${option.name} is set to ${show(option)}.`,
    removal,
  );
  // Older servers drop the field before admission sees it.
  if (compareVersions(pod.server, '1.33') >= 0 && (isRestricted || !hasUserNamespace(pod))) {
    forbid(
      'procMount',
      inContainers('securityContext.procMount').filter(isNoneOf(['Default'])),
      () => '/proc is not masked.',
      change('Default'),
    );
  }
  const sysctls = spec.select('securityContext.sysctls[].name').filter(isNoneOf(allowed(SAFE_SYSCTLS)));
  forbid('forbidden sysctls', sysctls, (name) => `The sysctl ${show(name)} is not among the safe ones.`, noFix);
  if (isSince('1.34')) {
    const hosts = HANDLERS.flatMap((handler) => [
      ...inContainers(`${handler}.httpGet.host`),
      ...inContainers(`${handler}.tcpSocket.host`),
    ]);
    forbid(
      'probe or lifecycle host',
      hosts.filter(isNoneOf([])),
      (host) => `The kubelet is sent to the host ${show(host)}.`,
      removal,
    );
  }
  return violations;
}

const isTrue = ({ boolean }: Node) => boolean === true;
const noFix = () => undefined;

/** Empty and unknown values pass. */
function isNoneOf(allowed: readonly string[]): (node: Node) => boolean {
  return ({ string }) => string !== undefined && string !== '' && !allowed.includes(string);
}

export function removal(node: Node): Fix | undefined {
  return unsafeFix(`Remove ${node.name === undefined ? show(node) : `"${node.name}"`}`, remove(node));
}

export function change(value: string | boolean): (node: Node) => Fix | undefined {
  return (node) => unsafeFix(`Change to ${value}`, replaceValue(node, value));
}
