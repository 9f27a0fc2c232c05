import { setValue } from '../../ansible/edits';
import type { Assignment } from '../../ansible/kubespray/assignments';
import { knownReleases, spanOf } from '../../ansible/kubespray/catalog';
import { assertsAreOn, usesCalicoChecks } from '../../ansible/kubespray/conditions';
import { versionsIn } from '../../ansible/kubespray/extract';
import type { Checksums, Variable } from '../../ansible/kubespray/release';
import { compareVersions, minorVersion } from '../../text/versions';
import { listed, quote, show } from '../../text/wording';
import { safeFix, unsafeFix } from '../rule';
import { faultOf, kubesprayRule, type Fault, type KubesprayContext } from './kubespray-rule';

export const componentVersion = kubesprayRule({
  id: 'kubespray/component-version',
  severity: 'error',
  summary: '`kube_version`, or the version of another component, has no checksum in the release or has the wrong `v`.',
  why: [
    'Kubespray can install only the versions that its checksum tables list, and fails obscurely on any other.',
    'Up to 2.27 most versions are written with a leading `v`; from 2.28 none is.',
  ].join(' '),
  prevents: ["'dict object' has no attribute 'v1.30.10'", "Stop if some versions have a 'v' left at the start", 'Version comparison failed'],
  fixes: 'safe',
  example: { settings: { kubesprayVersion: '2.28.0' }, files: { 'group_vars/k8s_cluster.yml': 'kube_version: «v1.32.2»\n' } },
  judge: (context) =>
    context.assignments.map((assignment) => {
      const { name, node } = assignment;
      const variable = name.endsWith('_version') ? context.release.variables.get(name) : undefined;
      if (!variable || !node) return undefined;
      if (name === 'kube_version' && node.isNull) {
        return faultOf(assignment, 'kube_version is empty, and so hides the default. Name a version or remove the line.');
      }
      return node.type === 'string' || node.type === 'number' ? versionFault(context, assignment, variable) : undefined;
    }),
});

function versionFault(context: KubesprayContext, assignment: Assignment, { hasV, checksums }: Variable): Fault | undefined {
  const { release, isStandIn } = context;
  const { name, host } = assignment;
  const node = assignment.node!;
  const isCertain = name === 'kube_version' || (name === 'calico_version' && usesCalicoChecks(host));
  if (name !== 'kube_version' && !/^v?\d/.test(node.text)) return undefined;
  if (name.startsWith('calico_') && (host.get('kube_network_plugin').value ?? 'calico') !== 'calico') return undefined;
  const spelt = hasV === undefined || !/^v?\d/.test(node.text) ? node.text : (hasV ? 'v' : '') + node.text.replace(/^v/, '');
  const versions = checksums && !isStandIn ? listedVersions(context, assignment, checksums) : undefined;
  const minimum = minimumFor(assignment);
  const isTooOld = typeof minimum === 'string' && minorVersion(spelt) !== undefined && compareVersions(spelt, minimum) < 0;
  if (versions && !versions.includes(spelt)) return unlistedFault(context, assignment, spelt, versions, !isCertain);
  if (isTooOld && !isStandIn)
    return faultOf(assignment, `${release.label} needs ${name} ${minimum} or newer, not ${show(node)}.`, { isRoutine: true });
  // A missing v may name the tag of a private mirror, unless this is one of the versions that lost theirs.
  const matters = !hasV || checksums !== undefined || knownReleases().some(({ variables }) => variables.get(name)?.hasV === false);
  if (spelt === node.text || !matters) return undefined;
  return faultOf(assignment, `${release.label} writes ${name} ${hasV ? 'with' : 'without'} a leading "v": ${quote(spelt)}, not ${show(node)}.`, {
    severity: isCertain ? 'error' : 'warning',
    fix: safeFix(`Use ${quote(spelt)}`, setValue(node, spelt)),
  });
}

function minimumFor({ name, host }: Assignment): unknown {
  if (name === 'kube_version' && assertsAreOn(host)) return host.get('kube_version_min_required').value;
  return name === 'cilium_version' && host.get('kube_network_plugin').value === 'cilium' ? host.get('cilium_min_version_required').value : undefined;
}

/** Undefined where the inventory supplies checksums that we cannot read. */
function listedVersions({ release }: KubesprayContext, { host }: Assignment, { table, entry, versions }: Checksums): readonly string[] | undefined {
  if (host.get(entry).field) return undefined;
  const own = host.get(table);
  if (!own.field || release.variables.get(table)?.origin === 'fixed') return versions;
  return own.node?.kind === 'map' ? versionsIn(own.node) : undefined;
}

function unlistedFault({ release }: KubesprayContext, assignment: Assignment, spelt: string, versions: readonly string[], uncertain: boolean): Fault {
  const { name } = assignment;
  const node = assignment.node!;
  const newest = [...new Map(versions.toReversed().map((version) => [minorVersion(version) ?? version, version])).values()];
  const sameMinor = newest.find((version) => minorVersion(version) === minorVersion(spelt) && minorVersion(spelt) !== undefined);
  const bare = spelt.replace(/^v/, '');
  const others = knownReleases().filter(({ variables }) =>
    variables.get(name)?.checksums?.versions.some((version) => version.replace(/^v/, '') === bare),
  );
  const seriesOf = (last: string) => [...new Set([versions.findLast((version) => minorVersion(version) === minorVersion(last)), last])].join(' to ');
  const known = sameMinor ? `Its newest ${minorVersion(spelt)} is ${sameMinor}.` : `It has ${listed(newest.slice(-4).map(seriesOf))}.`;
  const elsewhere = others.length > 0 ? ` Releases that have it: ${spanOf(others)}.` : '';
  return faultOf(assignment, `${release.label} has no checksum for ${name} ${show(node)}. ${known}${elsewhere}`, {
    uncertain,
    isRoutine: true,
    fix: sameMinor === undefined ? undefined : unsafeFix(`Use ${quote(sameMinor)}`, setValue(node, sameMinor)),
  });
}
