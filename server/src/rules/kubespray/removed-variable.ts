import type { Assignment } from '../../ansible/kubespray/assignments';
import { knownReleases, releasesWith } from '../../ansible/kubespray/catalog/catalog';
import { isPublic, type Release } from '../../ansible/kubespray/catalog/release';
import { assertsAreOn, usesCalicoChecks } from '../../ansible/kubespray/conditions';
import { isOn } from '../../ansible/kubespray/host-view';
import { adviceFor, successorOf } from '../../ansible/kubespray/successors';
import { projectReads } from '../../ansible/readers/usage';
import { removeVariable } from '../../ansible/variables/edits';
import { sameData } from '../../project/query';
import type { Field } from '../../text/tree';
import { compareVersions } from '../../values/versions';
import { unsafeFix } from '../rule';
import { kubesprayRule, type Fault, type KubesprayContext } from './kubespray-rule';

export const removedVariable = kubesprayRule({
  id: 'kubespray/removed-variable',
  severity: 'error',
  summary: 'An inventory sets a variable that the Kubespray release no longer reads, or does not read yet.',
  why: [
    'Most such variables are silently ignored, so the registry, add-on or reservation that they asked for is missing. A few are refused by an assert, which makes this an error.',
    'One that only repeats its last default is a note, and one that your own templates read is left alone.',
  ].join(' '),
  prevents: ['Removed variables present', '`etcd_kubeadm_enabled` is removed'],
  fixes: 'unsafe',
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
  const { name, field, variable } = assignment;
  if (variable && name === 'enable_dual_stack_networks' && release.variables.has('ipv6_stack')) {
    const message = `${name} still works in ${release.label}, but is deprecated for ipv4_stack and ipv6_stack.`;
    return { at: field.key, message, severity: 'info' };
  }
  if (variable?.isRefused) return refusalFault(context, assignment);
  if (variable && variable.origin !== 'unread') return undefined;
  const readers = releasesWith(name);
  if (readers.length === 0 || isReadByProject(context, name)) return undefined;
  const lastReader = readers.findLast(({ version }) => compareVersions(version, release.version) <= 0);
  return lastReader ? goneFault(context, field, lastReader) : earlyFault(context, field, readers[0]!);
}

function refusalFault(context: KubesprayContext, assignment: Assignment): Fault | undefined {
  const { name, field, isSure } = assignment;
  if (!isRefusalReached(assignment)) return undefined;
  const succession = successionIn(context, field);
  return {
    at: field.key,
    message: `${context.release.label} stops if ${name} is set at all.${succession?.advice ?? ''}`,
    uncertain: !isSure,
    fix: succession && !succession.fix && field.children.length > 0 ? undefined : [succession?.fix, removal(field)],
  };
}

function goneFault(context: KubesprayContext, field: Field, lastReader: Release): Fault {
  const { release } = context;
  const next = knownReleases()[knownReleases().indexOf(lastReader) + 1];
  const since = next && lastReader.version !== release.version ? ` It went in ${next.version}.` : '';
  const succession = successionIn(context, field);
  const isHarmless = changesNothing(field, lastReader);
  return {
    at: field.key,
    severity: isHarmless ? 'info' : 'warning',
    message: `${release.label} no longer reads ${field.name}, so it has no effect.${since}${succession?.advice ?? ''}`,
    // Dropping a setting that has a successor would only hide the fault.
    fix: succession && !isHarmless ? succession.fix : removal(field),
  };
}

function earlyFault({ release, target }: KubesprayContext, field: Field, firstReader: Release): Fault {
  return {
    at: field.key,
    severity: target.isBranch || changesNothing(field, firstReader) ? 'info' : 'warning',
    message: `${release.label} does not read ${field.name} yet. It comes with ${firstReader.version}.`,
  };
}

/** Whether a release that reads the variable does the same without the line. */
function changesNothing(field: Field, reader: Release): boolean {
  const fallback = reader.variables.get(field.name)!.default;
  if (field.isNull || sameData<unknown>(field, fallback)) return true;
  return fallback === undefined && (field.boolean === false || field.string === '');
}

function successionIn({ release, assignments }: KubesprayContext, field: Field) {
  const successor = successorOf(field.name);
  if (!successor || !isPublic(release.variables.get(successor.name))) return undefined;
  // Of two definitions in different places, Ansible keeps one.
  const hasRival = assignments.some(
    ({ name, field: other }) =>
      other.parent !== field.parent &&
      name !== field.name &&
      (name === successor.name || successorOf(name)?.name === successor.name),
  );
  return {
    advice: adviceFor(successor),
    fix: hasRival ? undefined : unsafeFix(`Use ${successor.name}`, successor.migrate?.(field)),
  };
}

const removal = (field: Field) => unsafeFix(`Remove ${field.name}`, removeVariable(field));

function isRefusalReached({ name, host }: Assignment): boolean {
  if (/^(ipip|calcio_)/.test(name)) return usesCalicoChecks(host);
  if (name.startsWith('matallb_')) return isOn(host.get('metallb_enabled'));
  return name !== 'containerd_config' || assertsAreOn(host);
}

/** Another removed variable does not count as a reader. */
export function isReadByProject({ db, inventory, release }: KubesprayContext, name: string): boolean {
  const counts = (reader: string) => release.variables.has(reader) || releasesWith(reader).length === 0;
  return projectReads(db, inventory, name, counts).length > 0;
}
