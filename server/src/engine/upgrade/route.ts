// The steps of an upgrade: one minor release of Kubernetes at a time, and no minor release of Kubespray skipped.
import { knownReleases } from '../../ansible/kubespray/catalog/catalog';
import { kubernetesVersionsOf, type Release } from '../../ansible/kubespray/catalog/release';
import { releaseAfter } from '../../rules/kubeadm/configuration';
import { compareVersions, minorVersion } from '../../values/versions';

export interface Step {
  readonly kubernetes: string;
  /** The Kubespray releases to run, in order; the last installs `kubernetes`. Empty if no known one does. */
  readonly kubespray: readonly string[];
}

export const installs = (release: Release, kubernetes: string): boolean =>
  kubernetesVersionsOf(release).some((version) => minorVersion(version) === kubernetes);

export function stepsBetween(from: string, to: string, kubespray: string | undefined): Step[] {
  const steps: Step[] = [];
  let current = kubespray;
  for (let next = releaseAfter(from, 1); compareVersions(next, to) <= 0; next = releaseAfter(next, 1)) {
    const releases = current === undefined ? [] : kubesprayRoute(current, next);
    steps.push({ kubernetes: next, kubespray: releases });
    current = releases.at(-1) ?? current;
  }
  return steps;
}

function kubesprayRoute(current: string, kubernetes: string): string[] {
  const all = knownReleases();
  if (all.some((release) => release.version === current && installs(release, kubernetes))) return [current];
  const lastPatches = all.filter(
    ({ version }, index) => minorVersion(all[index + 1]?.version ?? '') !== minorVersion(version),
  );
  const later = lastPatches.filter(
    ({ version }) => compareVersions(minorVersion(version)!, minorVersion(current)!) > 0,
  );
  return later.slice(0, later.findIndex((release) => installs(release, kubernetes)) + 1).map(({ version }) => version);
}
