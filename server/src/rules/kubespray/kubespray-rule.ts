// A Kubespray rule judges one release at a time. This weighs its findings over the releases that an inventory may be for.
import type { Inventory } from '../../ansible/inventory/inventory';
import { assignmentsOf, type Assignment } from '../../ansible/kubespray/assignments';
import { knownReleases, spanOf } from '../../ansible/kubespray/catalog/catalog';
import type { Release } from '../../ansible/kubespray/catalog/release';
import { clusterOf, type Cluster } from '../../ansible/kubespray/cluster';
import type { Setting } from '../../ansible/kubespray/host-view';
import { kubesprayTarget, type Target } from '../../ansible/kubespray/target';
import type { Database } from '../../project/database';
import { defineQuery } from '../../project/query';
import { SEVERITIES, type Severity } from '../../project/settings';
import type { Span } from '../../text/source';
import type { Field } from '../../text/tree';
import { listed, show } from '../../text/wording';
import { inventoryRule } from '../ansible/inventory-rule';
import type { Details, FileRule, Fix, RuleInfo } from '../rule';

export interface KubesprayContext {
  readonly db: Database;
  readonly inventory: Inventory;
  readonly release: Release;
  readonly cluster: Cluster;
  readonly assignments: readonly Assignment[];
  /** The assignments whose value is in view. */
  readonly values: readonly AssignedValue[];
  readonly target: Target;
}

export type AssignedValue = Assignment & { readonly node: Field };

export interface Fault extends Details {
  readonly at: Span;
  readonly message: string;
  /** Every upgrade brings it, so it is not reported for newer releases. */
  readonly isRoutine?: boolean;
  /** The message quotes something that differs between releases, so it names its release even if all have the fault. */
  readonly quotesRelease?: boolean;
}

type ValueDetails = Omit<Fault, 'at' | 'message' | 'fix'> & { readonly fix?: Fix };

/** By their place. */
type Faults = ReadonlyMap<string, Fault>;
/** `label` is what the messages call the release. */
type FaultsIn = (release: Release, label?: string) => Faults;

const SETTLE = 'Name the release with --kubespray-version or the setting kubesprayVersion.';

interface KubesprayRule extends RuleInfo {
  judge(context: KubesprayContext): readonly (Fault | undefined)[];
}

export function kubesprayRule({ judge, ...info }: KubesprayRule): FileRule {
  return inventoryRule({
    ...info,
    check({ db, inventory, report }) {
      const target = db.get(kubesprayTarget, inventory);
      if (!target || target.releases.length === 0) return;
      const judged = new Map<string, Faults>();
      const faultsIn: FaultsIn = (release, label = release.label) => {
        const key = `${release.version} ${label}`;
        if (!judged.has(key)) {
          const context = { ...db.get(contextsOf, inventory).get(release)!, db, target };
          judged.set(key, byPlace(judge({ ...context, release: { ...release, label } })));
        }
        return judged.get(key)!;
      };
      const faults = faultsInAll(target, faultsIn, info.severity);
      const upcoming = target.basis === 'inferred' ? faultsInNewer(target, faultsIn) : [];
      for (const fault of [...faults, ...upcoming]) report(fault.at, fault.message, fault);
    },
  });
}

const contextsOf = defineQuery('an inventory under each release', (db, inventory: Inventory) => {
  const { releases, basis } = db.get(kubesprayTarget, inventory)!;
  const contextOf = (release: Release) => {
    const cluster = clusterOf(db, inventory, release.buildsClusterGroup);
    const assignments = assignmentsOf(db, inventory, cluster, release);
    return { inventory, cluster, assignments, values: assignments.filter(hasKnownValue) };
  };
  return new Map((basis === 'inferred' ? knownReleases() : releases).map((release) => [release, contextOf(release)]));
});

const hasKnownValue = (assignment: Assignment): assignment is AssignedValue => assignment.node?.isUnknown === false;

function byPlace(faults: readonly (Fault | undefined)[]): Faults {
  const found = new Map<string, Fault>();
  for (const fault of faults) {
    const key = fault && `${fault.at.source.file} ${fault.at.source.offset} ${fault.at.start}`;
    if (key && (!found.has(key) || found.get(key)!.uncertain)) found.set(key, fault);
  }
  return found;
}

/** What is wrong in every release of the target, at the mildest of its severities. */
function faultsInAll(target: Target, faultsIn: FaultsIn, ruleSeverity: Severity): Fault[] {
  const { releases, basis } = target;
  const holdsIn = (place: string, among: readonly Release[]) => among.every((release) => faultsIn(release).has(place));
  const places = [...faultsIn(releases.at(-1)!).keys()].filter((place) => holdsIn(place, releases));
  return places.map((place) => {
    const faults = releases.map((release) => faultsIn(release).get(place)!);
    const fault = faults.findLast(({ fix }) => fix) ?? faults.at(-1)!;
    // Nothing is known for sure of a release that the catalog lacks.
    const ceiling = basis === 'nearest' ? 'info' : ruleSeverity;
    const severity = SEVERITIES.findLast((each) => each === ceiling || faults.some((other) => other.severity === each));
    const holdsInAnyRelease =
      basis === 'inferred' && !faults.some(({ isRoutine }) => isRoutine) && holdsIn(place, knownReleases());
    const isAssumed = basis !== 'named' && !holdsInAnyRelease;
    const isFixedAlike = faults.every(({ fix }) => Boolean(fix) === Boolean(fault.fix));
    const { message } =
      holdsInAnyRelease && !fault.quotesRelease ? faultsIn(releases.at(-1)!, 'Kubespray').get(place)! : fault;
    const assumption = isAssumed && (severity !== 'info' || basis === 'nearest') ? ` ${assumptionOf(target)}` : '';
    const uncertain = isAssumed || !isFixedAlike || faults.some((each) => each.uncertain);
    return { ...fault, message: message + assumption, severity, uncertain };
  });
}

function assumptionOf({ releases, basis, reason }: Target): string {
  if (basis === 'nearest') return `The release comes from ${reason}.`;
  const scope =
    releases.length === 1
      ? 'Only this release fits kube_version.'
      : `Every release that fits (${spanOf(releases)}) has this fault.`;
  return `${scope} ${SETTLE}`;
}

/** What the oldest release that fits takes, and the newest known one does not. */
function faultsInNewer({ releases }: Target, faultsIn: FaultsIn): Fault[] {
  const later = knownReleases().slice(knownReleases().indexOf(releases[0]!));
  return [...faultsIn(later.at(-1)!).keys()].flatMap((place): Fault[] => {
    if (releases.every((release) => faultsIn(release).has(place))) return [];
    const first = later.map((release) => faultsIn(release).get(place)).find((fault) => fault && !fault.isRoutine);
    if (!first || first.severity === 'info' || first.severity === 'hint') return [];
    return [
      { at: first.at, message: `In a newer release: ${first.message}`, related: first.related, severity: 'info' },
    ];
  });
}

/** A fault of one value. It lies on the line that supplies the value. */
export function faultOf({ field, node, isSure }: AssignedValue, message: string, details: ValueDetails = {}): Fault {
  const uncertain = details.uncertain === true || !isSure;
  if (node === field) return { ...details, at: node, message, uncertain };
  // Other variables may take their value from the same line.
  const fix = details.fix && { ...details.fix, isSafe: false };
  const related = [{ at: field, message: `${field.name} takes its value from there.` }];
  return { ...details, at: node, message, uncertain, related, fix };
}

/** A fault of several values together. It lies on the first of them that the inventory sets. */
export function clash(settings: readonly Setting[], message: string, details: Details = {}): Fault | undefined {
  const [first, ...others] = settings.filter(({ field }) => field);
  if (!first) return undefined;
  const related = others.map(({ name, field }) => ({ at: field!, message: `${name} is set here.` }));
  const uncertain = details.uncertain === true || settings.some(({ isSure }) => !isSure);
  return { ...details, at: first.node ?? first.field!, message, related, uncertain };
}

/** `name: value`, for a message. */
export function stated({ name, node, field, value }: Setting): string {
  return `${name}: ${node ? show(node) : JSON.stringify(value)}${field ? '' : ' (the default)'}`;
}

/** Follows the subject of a message. */
export const needsKeys = (keys: readonly string[]): string => `needs ${listed(keys)} (has no attribute '${keys[0]}')`;
