// A Kubespray rule judges one release at a time. This weighs its findings over the releases that an inventory may be for.
import type { Inventory } from '../../ansible/inventory/inventory';
import { assignmentsOf, type Assignment } from '../../ansible/kubespray/assignments';
import { knownReleases, spanOf } from '../../ansible/kubespray/catalog/catalog';
import { clusterOf, type Cluster } from '../../ansible/kubespray/cluster';
import type { Setting } from '../../ansible/kubespray/host-view';
import type { Release } from '../../ansible/kubespray/catalog/release';
import { kubesprayTarget, type Target } from '../../ansible/kubespray/target';
import type { Database } from '../../project/database';
import { defineQuery } from '../../project/query';
import { SEVERITIES, type Severity } from '../../project/settings';
import type { Span } from '../../text/source';
import { show } from '../../text/wording';
import { inventoryRule, type InventoryContext } from '../ansible/inventory-rule';
import type { Details, FileRule, RuleInfo } from '../rule';

export interface KubesprayContext {
  readonly db: Database;
  readonly inventory: Inventory;
  readonly release: Release;
  readonly cluster: Cluster;
  readonly assignments: readonly Assignment[];
  readonly target: Target;
}

export interface Fault extends Details {
  readonly at: Span;
  readonly message: string;
  /** Every upgrade brings it, so it is no news about newer releases. */
  readonly isRoutine?: boolean;
  /** The message quotes something that differs between releases, so it names its release even if all have the fault. */
  readonly quotesRelease?: boolean;
}

/** By their place. */
type Faults = ReadonlyMap<string, Fault>;
/** `label` is what the messages call the release. */
type FaultsIn = (release: Release, label?: string) => Faults;
type Report = InventoryContext['report'];

const SETTLE = 'Name the release with --kubespray-version or the setting kubesprayVersion.';

export function kubesprayRule({
  judge,
  ...info
}: RuleInfo & { judge(context: KubesprayContext): readonly (Fault | undefined)[] }): FileRule {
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
      const reported = reportCommon(target, faultsIn, info.severity, report);
      if (target.basis === 'inferred') reportNews(target, faultsIn, reported, report);
    },
  });
}

const contextsOf = defineQuery('an inventory under each release', (db, inventory: Inventory) => {
  const { releases, basis } = db.get(kubesprayTarget, inventory)!;
  return new Map(
    (basis === 'inferred' ? knownReleases() : releases).map((release) => {
      const cluster = clusterOf(db, inventory, release.buildsClusterGroup);
      return [release, { inventory, release, cluster, assignments: assignmentsOf(db, inventory, cluster, release) }];
    }),
  );
});

function byPlace(faults: readonly (Fault | undefined)[]): Faults {
  const found = new Map<string, Fault>();
  for (const fault of faults) {
    const key = fault && `${fault.at.source.file} ${fault.at.source.offset} ${fault.at.start}`;
    if (key && (!found.has(key) || found.get(key)!.uncertain)) found.set(key, fault);
  }
  return found;
}

/** What is wrong in every release of the target, at the mildest of its severities. */
function reportCommon(target: Target, faultsIn: FaultsIn, most: Severity, report: Report): Set<string> {
  const { releases, basis } = target;
  const holdsIn = (place: string, among: readonly Release[]) => among.every((release) => faultsIn(release).has(place));
  const places = [...faultsIn(releases.at(-1)!).keys()].filter((place) => holdsIn(place, releases));
  for (const place of places) {
    const faults = releases.map((release) => faultsIn(release).get(place)!);
    const fault = faults.findLast(({ fix }) => fix) ?? faults.at(-1)!;
    // Nothing is known for sure of a release that the catalog lacks.
    const severities = [basis === 'nearest' ? 'info' : most, ...faults.map((each) => each.severity ?? most)];
    const severity = SEVERITIES[Math.max(...severities.map((each) => SEVERITIES.indexOf(each)))];
    const holdsInAnyRelease =
      basis === 'inferred' && !faults.some(({ isRoutine }) => isRoutine) && holdsIn(place, knownReleases());
    const isAssumed = basis !== 'named' && !holdsInAnyRelease;
    const isFixedAlike = faults.every(({ fix }) => Boolean(fix) === Boolean(fault.fix));
    const { message } =
      holdsInAnyRelease && !fault.quotesRelease ? faultsIn(releases.at(-1)!, 'Kubespray').get(place)! : fault;
    report(
      fault.at,
      isAssumed && (severity !== 'info' || basis === 'nearest') ? `${message} ${assumptionOf(target)}` : message,
      {
        ...fault,
        severity,
        uncertain: isAssumed || !isFixedAlike || faults.some(({ uncertain }) => uncertain),
      },
    );
  }
  return new Set(places);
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
function reportNews({ releases }: Target, faultsIn: FaultsIn, reported: ReadonlySet<string>, report: Report): void {
  const later = knownReleases().slice(knownReleases().indexOf(releases[0]!));
  for (const place of faultsIn(later.at(-1)!).keys()) {
    if (reported.has(place)) continue;
    const first = later.map((release) => faultsIn(release).get(place)).find((fault) => fault && !fault.isRoutine);
    if (!first || first.severity === 'info' || first.severity === 'hint') continue;
    report(first.at, `In a newer release: ${first.message}`, { related: first.related, severity: 'info' });
  }
}

/** A fault of one value. It lies on the line that supplies the value. */
export function faultOf(
  { field, node, isSure }: Assignment,
  message: string,
  details: Omit<Fault, 'at' | 'message'> = {},
): Fault {
  const isIndirect = node !== undefined && node !== field;
  const fixes = [details.fix].flat().flatMap((fix) => (fix ? [{ ...fix, isSafe: fix.isSafe && !isIndirect }] : []));
  return {
    ...details,
    at: node ?? field,
    message,
    uncertain: details.uncertain === true || !isSure,
    related: isIndirect ? [{ at: field, message: `${field.name} takes its value from there.` }] : undefined,
    fix: fixes.length > 0 ? fixes : undefined,
  };
}

/** A fault of several values together. It lies on the first of them that the inventory sets. */
export function clash(settings: readonly Setting[], message: string, details: Details = {}): Fault[] {
  const [first, ...others] = settings.filter(({ field }) => field);
  if (!first) return [];
  const related = others.map(({ name, field }) => ({ at: field!, message: `${name} is set here.` }));
  const uncertain = details.uncertain === true || settings.some(({ isSure }) => !isSure);
  return [{ ...details, at: first.node ?? first.field!, message, related, uncertain }];
}

/** `name: value`, for a message. */
export function stated({ name, node, field, value }: Setting): string {
  return `${name}: ${node ? show(node) : JSON.stringify(value)}${field ? '' : ' (the default)'}`;
}
