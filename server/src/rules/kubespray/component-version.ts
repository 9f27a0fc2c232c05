import type { Assignment } from '../../ansible/kubespray/assignments';
import { knownReleases, spanOf } from '../../ansible/kubespray/catalog/catalog';
import { versionsIn } from '../../ansible/kubespray/catalog/extract';
import type { Release, Variable } from '../../ansible/kubespray/catalog/release';
import { assertsAreOn, usesCalicoChecks } from '../../ansible/kubespray/conditions';
import { setValue } from '../../ansible/variables/edits';
import { listed, quote, show } from '../../text/wording';
import { groupBy } from '../../util/grouping';
import { compareVersions, minorVersion } from '../../values/versions';
import { safeFix, unsafeFix } from '../rule';
import { faultOf, kubesprayRule, type AssignedValue, type Fault, type KubesprayContext } from './kubespray-rule';

const NUMBERED = /^v?\d/;
const MAX_SERIES = 4;

export const componentVersion = kubesprayRule({
  id: 'kubespray/component-version',
  severity: 'error',
  summary: '`kube_version`, or the version of another component, has no checksum in the release or has the wrong `v`.',
  why: [
    'Kubespray can install only the versions that its checksum tables list, and fails obscurely on any other.',
    'Up to 2.27 most versions are written with a leading `v`; from 2.28 none is.',
  ].join(' '),
  prevents: [
    "'dict object' has no attribute 'v1.30.10'",
    "Stop if some versions have a 'v' left at the start",
    'Version comparison failed',
  ],
  fixes: 'safe',
  example: {
    settings: { kubesprayVersion: '2.28.0' },
    files: { 'group_vars/k8s_cluster.yml': 'kube_version: «v1.32.2»\n' },
  },
  judge: (context) => context.values.map((value) => versionFault(context, value)),
});

function versionFault(context: KubesprayContext, value: AssignedValue): Fault | undefined {
  const { name, node, host, variable } = value;
  if (!variable || !name.endsWith('_version')) return undefined;
  if (name === 'kube_version' && node.isNull)
    return faultOf(value, 'kube_version is empty, and so hides the default. Name a version or remove the line.');
  if (node.type !== 'string' && node.type !== 'number') return undefined;
  if (name !== 'kube_version' && !NUMBERED.test(node.text)) return undefined;
  if (name.startsWith('calico_') && (host.get('kube_network_plugin').value ?? 'calico') !== 'calico') return undefined;
  const spelt = spellingOf(node.text, variable);
  if (context.target.basis === 'nearest') return spellingFault(context, value, spelt);
  return (
    unlistedFault(context, value, spelt) ??
    unsupportedFault(context, value, spelt) ??
    tooOldFault(context, value, spelt) ??
    spellingFault(context, value, spelt)
  );
}

function tooOldFault({ release }: KubesprayContext, value: AssignedValue, version: string): Fault | undefined {
  const minimum = minimumFor(value);
  if (typeof minimum !== 'string' || !minorVersion(version) || compareVersions(version, minimum) >= 0) return undefined;
  const message = `${release.label} needs ${value.name} ${minimum} or newer, not ${show(value.node)}.`;
  return faultOf(value, message, { isRoutine: true });
}

/** The checksums may run ahead of the tables that choose the other components by the minor version of Kubernetes. */
function unsupportedFault({ release }: KubesprayContext, value: AssignedValue, version: string): Fault | undefined {
  const { host, node } = value;
  const minor = minorVersion(version);
  if (value.name !== 'kube_version' || minor === undefined) return undefined;
  const lacking = [...release.variables].flatMap(([name, { byMinor }]) => {
    const isLacking = byMinor && !byMinor.versions.map(withoutV).includes(minor);
    return isLacking && host.isUnset(name) && host.isUnset(byMinor.table) ? [name] : [];
  });
  // The other components may be switched off.
  if (!lacking.some((name) => /^(etcd|crictl|pod_infra|coredns)_version$/.test(name))) return undefined;
  const cause = `it has no ${listed(lacking, 'or', 4)} for Kubernetes ${minor} (has no attribute)`;
  return faultOf(value, `${release.label} cannot install ${show(node)}: ${cause}.`, { isRoutine: true });
}

/** A release branch gains newer versions of any component, but of Kubernetes only patches. */
function mayBeBackported(name: string, version: string, versions: readonly string[]): boolean {
  const newestPatch = versions.find((other) => minorVersion(other) === minorVersion(version));
  const newest = newestPatch ?? (name === 'kube_version' ? undefined : versions[0]);
  return newest !== undefined && compareVersions(version, newest) > 0;
}

/** With or without the `v`, as the release writes it. */
function spellingOf(version: string, { hasV }: Variable): string {
  return hasV === undefined || !NUMBERED.test(version) ? version : (hasV ? 'v' : '') + withoutV(version);
}

function spellingFault({ release }: KubesprayContext, value: AssignedValue, spelt: string): Fault | undefined {
  const { name, node } = value;
  const { hasV, checksums } = value.variable!;
  if (spelt === node.text) return undefined;
  // A missing v may name the tag of a private mirror, unless this is one of the versions that lost theirs.
  if (hasV && !checksums && !knownReleases().some(({ variables }) => variables.get(name)?.hasV === false))
    return undefined;
  const message = `${release.label} writes ${name} ${hasV ? 'with' : 'without'} a leading "v": ${quote(spelt)}, not ${show(node)}.`;
  return faultOf(value, message, {
    severity: isAlwaysUsed(value) ? 'error' : 'warning',
    fix: safeFix(`Use ${quote(spelt)}`, setValue(node, spelt)),
  });
}

/** Other components may be switched off. */
function isAlwaysUsed({ name, host }: Assignment): boolean {
  return name === 'kube_version' || (name === 'calico_version' && usesCalicoChecks(host));
}

function minimumFor({ name, host }: Assignment): unknown {
  if (name === 'kube_version' && assertsAreOn(host)) return host.get('kube_version_min_required').value;
  return name === 'cilium_version' && host.get('kube_network_plugin').value === 'cilium'
    ? host.get('cilium_min_version_required').value
    : undefined;
}

/** Newest first. Undefined where there is no table, or the inventory supplies checksums that we cannot read. */
function listedVersions({ host, variable }: Assignment): readonly string[] | undefined {
  if (!variable?.checksums) return undefined;
  const { table, entry, versions } = variable.checksums;
  if (host.get(entry).field) return undefined;
  const own = host.get(table);
  if (!own.field || host.release.variables.get(table)?.origin === 'fixed') return versions;
  return own.node?.kind === 'map' ? versionsIn(own.node) : undefined;
}

function unlistedFault({ release, target }: KubesprayContext, value: AssignedValue, spelt: string): Fault | undefined {
  const { name, node } = value;
  const versions = listedVersions(value);
  if (!versions || versions.includes(spelt) || (target.isBranch && mayBeBackported(name, spelt, versions)))
    return undefined;
  const minor = minorVersion(spelt);
  const newestPatch = minor === undefined ? undefined : versions.find((version) => minorVersion(version) === minor);
  const known = newestPatch
    ? `Its newest ${minor} is ${newestPatch}.`
    : `It has ${listed(seriesIn(versions).slice(-MAX_SERIES))}.`;
  const hasVersion = ({ variables }: Release) =>
    variables.get(name)?.checksums?.versions.map(withoutV).includes(withoutV(spelt));
  const others = knownReleases().filter(hasVersion);
  const elsewhere = others.length > 0 ? ` Releases that have it: ${spanOf(others)}.` : '';
  return faultOf(value, `${release.label} has no checksum for ${name} ${show(node)}. ${known}${elsewhere}`, {
    uncertain: !isAlwaysUsed(value),
    isRoutine: true,
    fix: newestPatch === undefined ? undefined : unsafeFix(`Use ${quote(newestPatch)}`, setValue(node, newestPatch)),
  });
}

/** Such as `1.30.0 to 1.30.8` for each minor version, oldest first. */
function seriesIn(versions: readonly string[]): string[] {
  const byMinor = groupBy(versions.toReversed(), (version) => minorVersion(version) ?? version);
  return [...byMinor.values()].map((patches) =>
    patches.length === 1 ? patches[0]! : `${patches[0]} to ${patches.at(-1)}`,
  );
}

const withoutV = (version: string) => version.replace(/^v/, '');
