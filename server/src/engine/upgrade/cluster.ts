// What an upgrade breaks in a cluster: the settings of its components, and objects written through an API version that goes.
import { groupOf } from '../../kubernetes/api/built-in-groups';
import { retiredApi } from '../../kubernetes/api/history';
import { clusterOf, clusterSnapshot, liveObjects } from '../../kubernetes/cluster/questions';
import type { Selection } from '../../kubernetes/cluster/snapshot';
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { faultsOf, isTooOld } from '../../rules/component/faults';
import { configurationsIn } from '../../rules/component/sources';
import { builtInKinds, knownReleases, type BuiltInKind } from '../../schema/pack';
import { literalDialect } from '../../text/dialects';
import { Source } from '../../text/source';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { parseDocument } from '../../text/yaml/parse';
import { compareVersions } from '../../values/versions';

export interface Obstacle {
  readonly rule: string;
  readonly place: string;
  readonly message: string;
}

/** Where kubeadm and its like keep the components' settings, in kube-system. */
const HOLDERS: readonly (readonly [kind: string, group: string, Omit<Selection, 'served'>])[] = [
  ['Pod', '', { labels: 'tier=control-plane' }],
  ['DaemonSet', 'apps', { name: 'kube-proxy' }],
  ['ConfigMap', '', { name: 'kubeadm-config' }],
  ['ConfigMap', '', { name: 'kubelet-config' }],
  ['ConfigMap', '', { name: 'kube-proxy' }],
];

/** These are upgraded with the cluster. */
const OWN_MANAGERS = /^(api-priority-and-fairness-config|kube-(apiserver|controller-manager|scheduler)$|kubelet$)/;
const RULES: Readonly<Record<string, string>> = { gates: 'feature-gate', plugins: 'admission-plugin' };

const labelOf = ({ kind, namespace, name }: Resource) => `${kind} ${namespace ? `${namespace}/` : ''}${name}`;

/** What stands in the way of one release. It asks for the objects that it lacks, as a rule does. */
export function obstaclesInCluster(db: Database, release: string): Obstacle[] {
  return [...settingObstacles(db, release), ...apiObstacles(db, release)];
}

/** Why the components' settings cannot be judged, if so. */
export function gapInCluster(db: Database, release: string): string | undefined {
  if (isTooOld(release)) return `the flags and feature gates of releases before ${knownReleases()[0]}`;
  const isInView = holdersIn(db).some((holder) => holder.kind === 'Pod' && configurationsIn(holder.root).length > 0);
  return isInView ? undefined : "the control plane's flags, as kube-system shows no static pods";
}

function holdersIn(db: Database): Resource[] {
  return HOLDERS.flatMap(([kind, group, selection]) => {
    const served = clusterOf(db)?.api.preferred(kind, group);
    return served ? liveObjects(db, { ...selection, served, namespace: 'kube-system' }).resources : [];
  });
}

function settingObstacles(db: Database, release: string): Obstacle[] {
  return holdersIn(db).flatMap((holder) =>
    (holder.kind === 'ConfigMap' ? documentsIn(holder) : [holder.root])
      .flatMap(configurationsIn)
      .flatMap(({ settings }) => faultsOf(settings, release))
      .filter(({ severity }) => severity !== 'info')
      .map(({ section, message }) => ({
        rule: `component/${RULES[section] ?? 'unknown-flag'}`,
        place: labelOf(holder),
        message,
      })),
  );
}

function documentsIn({ root, file }: Resource): Node[] {
  return root.select('data.*').flatMap(({ text }) => parseDocument(new Source(file, text, literalDialect)).root ?? []);
}

function isGone({ apiVersion, kind, servedIn, optionalIn }: BuiltInKind, release: string): boolean {
  const last = [...servedIn, ...optionalIn].sort(compareVersions).at(-1)!;
  if (last !== knownReleases().at(-1)) return compareVersions(release, last) > 0;
  const planned = retiredApi(apiVersion, kind)?.removedIn;
  return planned !== undefined && compareVersions(release, planned) >= 0;
}

function apiObstacles(db: Database, release: string): Obstacle[] {
  const api = clusterOf(db)?.api;
  const going = builtInKinds().filter((known) => api?.exactly(known.apiVersion, known.kind) && isGone(known, release));
  return going.flatMap(({ apiVersion, kind }) => {
    const served = api!.preferred(kind, groupOf(apiVersion))!;
    const successor = retiredApi(apiVersion, kind)?.successor?.apiVersion;
    return liveObjects(db, { served }).resources.flatMap((resource) => {
      const writers = db.read(clusterSnapshot).objects.get(resource.file)?.prereleaseWriters ?? [];
      const writer = writers.find((each) => each.apiVersion === apiVersion && !OWN_MANAGERS.test(each.manager));
      if (!writer && served.apiVersion !== apiVersion) return [];
      const cause = writer ? `${quote(writer.manager)} wrote this through` : 'This is served only as';
      const message = `${cause} ${apiVersion}, which is removed.${successor ? ` Use ${successor}.` : ''}`;
      return { rule: 'version/removed-api', place: labelOf(resource), message };
    });
  });
}
