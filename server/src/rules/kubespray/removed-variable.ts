import { removeVariable } from '../../ansible/edits';
import type { Assignment } from '../../ansible/kubespray/assignments';
import { knownReleases, releasesWith } from '../../ansible/kubespray/catalog';
import { assertsAreOn, usesCalicoChecks } from '../../ansible/kubespray/conditions';
import { isOn } from '../../ansible/kubespray/host-view';
import { isPublic } from '../../ansible/kubespray/release';
import { successorOf } from '../../ansible/kubespray/successors';
import { ownersUses } from '../../ansible/usage';
import { compareVersions } from '../../text/versions';
import { unsafeFix } from '../rule';
import { kubesprayRule, type Fault, type KubesprayContext } from './kubespray-rule';

export const removedVariable = kubesprayRule({
  id: 'kubespray/removed-variable',
  severity: 'error',
  summary: 'An inventory sets a variable that the Kubespray release no longer reads, or does not read yet.',
  why: [
    'Most such variables are silently ignored, so the registry, add-on or reservation that they asked for is missing. A few are refused by an assert, which makes this an error.',
    "One that only repeats its last default is a note, and one that the owner's own templates read is left alone.",
  ].join(' '),
  prevents: ['Removed variables present', '`etcd_kubeadm_enabled` is removed'],
  fixes: 'unsafe',
  needsIndex: true,
  example: {
    settings: { kubesprayVersion: '2.24.1' },
    files: {
      'group_vars/all/containerd.yml': `
        «containerd_insecure_registries»:
          registry.example.com: http://registry.example.com`,
    },
  },
  judge: (context) => context.assignments.map((assignment) => removalFault(context, assignment)),
});

function removalFault(context: KubesprayContext, assignment: Assignment): Fault | undefined {
  const { release } = context;
  const { name, field, isSure } = assignment;
  const variable = release.variables.get(name);
  if (name === 'enable_dual_stack_networks' && release.variables.has('ipv6_stack') && variable) {
    return { at: field.key, severity: 'info', message: `${name} still works in ${release.label}, but is deprecated for ipv4_stack and ipv6_stack.` };
  }
  if (variable && !variable.isRefused && variable.origin !== 'unread') return undefined;
  const successor = successorOf(name);
  const hasSuccessor = successor !== undefined && isPublic(release.variables.get(successor.name));
  const advice = hasSuccessor ? ` Use ${successor.name}${successor.how ?? ''}.` : '';
  const fix = () => [
    hasSuccessor ? unsafeFix(`Use ${successor.name}`, successor.migrate?.(field)) : undefined,
    unsafeFix(`Remove ${name}`, removeVariable(field)),
  ];
  if (variable?.isRefused) {
    return isRefusalReached(assignment)
      ? { at: field.key, message: `${release.label} stops if ${name} is set at all.${advice}`, uncertain: !isSure, fix: fix() }
      : undefined;
  }
  const readers = releasesWith(name);
  if (readers.length === 0 || isOwners(context, name)) return undefined;
  const last = readers.findLast(({ version }) => compareVersions(version, release.version) <= 0);
  const lastDefault = (last ?? readers[0]!).variables.get(name)!.default;
  const isIdle = JSON.stringify(field) === JSON.stringify(lastDefault) || (field.boolean === false && lastDefault === undefined);
  if (!last)
    return {
      at: field.key,
      severity: isIdle || context.isStandIn ? 'info' : 'warning',
      message: `${release.label} does not read ${name} yet. It comes with ${readers[0]!.version}.`,
    };
  const gone = knownReleases()[knownReleases().indexOf(last) + 1];
  const since = gone && last.version !== release.version ? ` It went in ${gone.version}.` : '';
  // Dropping a setting that has a successor would only hide the fault.
  const fixes = isIdle ? fix().slice(1) : fix().slice(0, hasSuccessor ? 1 : 2);
  return {
    at: field.key,
    severity: isIdle ? 'info' : 'warning',
    message: `${release.label} no longer reads ${name}, so it has no effect.${since}${advice}`,
    fix: fixes,
  };
}

function isRefusalReached({ name, host }: Assignment): boolean {
  if (/^(ipip|calcio_)/.test(name)) return usesCalicoChecks(host);
  if (name.startsWith('matallb_')) return isOn(host.get('metallb_enabled'));
  return name !== 'containerd_config' || assertsAreOn(host);
}

/** Whether something of the owner's reads the name. Another dead variable does not count. */
export function isOwners({ db, inventory, release }: KubesprayContext, name: string): boolean {
  return ownersUses(db, inventory, name, (reader) => release.variables.has(reader) || releasesWith(reader).length === 0).length > 0;
}
