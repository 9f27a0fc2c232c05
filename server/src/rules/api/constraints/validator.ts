import type { Resource } from '../../../kubernetes/resource';
import { fitsType } from '../../../schema/fits-type';
import type { Site } from '../../../schema/walk';
import type { Span } from '../../../text/source';
import type { Node } from '../../../text/tree';
import { show } from '../../../text/wording';
import type { Details, ResourceContext } from '../../rule';
import { strayFields } from '../../schema/stray-fields';

/** Each kind of fault belongs to one rule, and opens with the server's own words for it. */
const PHRASES = {
  missing: 'Required value',
  choice: 'Unsupported value',
  name: 'Invalid value',
  value: 'Invalid value',
  conflict: 'Forbidden',
  duplicate: 'Duplicate value',
  selector: 'Invalid value',
  undeclared: 'Not found',
  resources: 'Invalid value',
  schedule: 'Invalid value',
};

export type FaultKind = keyof typeof PHRASES;

export interface FaultDetails extends Pick<Details, 'fix' | 'related'> {
  /** What stands there instead, as a clause: `not 0`. */
  readonly found?: string;
  /** The place to underline, if not the value. */
  readonly at?: Span;
}

export interface Fault extends Pick<Details, 'fix' | 'related'> {
  readonly kind: FaultKind;
  readonly site: Site;
  readonly at: Span;
  readonly message: string;
  /** A sentence on why the server may take the object all the same. */
  readonly doubt: string | undefined;
  readonly isAlwaysChecked: boolean;
}

/** A `when` that holds. */
interface MetCondition {
  readonly holder: Node;
  readonly path: readonly string[];
  readonly isUnset: boolean;
}

export const DEPENDS_ON_RELEASE = 'Releases differ in this; set kubernetesVersion to be sure.';

/** Gathers the faults of one object. */
export class Validator {
  readonly resource: Resource;
  /** What made the running constraint apply, outermost first. Messages name these. */
  readonly conditions: MetCondition[] = [];
  /** While set, the faults that are found are warnings that end with this sentence. */
  doubt: string | undefined = undefined;
  /** While set, no excuse applies to the faults that are found. */
  isAlwaysChecked = false;
  private done: Map<object, Set<Node>> | undefined = undefined;
  private readonly faults: Fault[] = [];
  private readonly excuses: [node: Node, doubt: string | undefined][] = [];

  constructor(readonly context: ResourceContext) {
    this.resource = context.resource;
  }

  /** `demand` is a clause such as `"port" must be at most 65535`. */
  refuse(kind: FaultKind, site: Site, demand: string, details: FaultDetails = {}): void {
    const { found, at = site.node, fix, related } = details;
    // A value that cannot be decoded has a finding of its own.
    if (site.node.kind === 'scalar' && !fitsType(site.node, site.schema)) return;
    const absences = this.conditions.filter(({ isUnset }) => isUnset);
    if (absences.some(({ holder, path }) => this.isMisplaced(holder, path[0]!))) return;
    const when = this.conditions.map(inWords).join(' and ');
    const message = `${PHRASES[kind]}: ${demand}${when && ` when ${when}`}${found ? `, ${found}` : ''}.`;
    // The rules about single values also run on patches, where an absent field proves nothing.
    const restsOnAbsence = absences.length > 0 && (kind === 'choice' || kind === 'value');
    const { doubt, isAlwaysChecked } = this;
    const ownKind = restsOnAbsence ? 'conflict' : kind;
    this.faults.push({ kind: ownKind, site, at, message, fix, related, doubt, isAlwaysChecked });
  }

  /** Like `refuse`, and the message ends with the value that was found. */
  refuseValue(kind: FaultKind, site: Site, demand: string, details?: FaultDetails): void {
    this.refuse(kind, site, demand, { found: `but it is ${show(site.node)}`, ...details });
  }

  /** Whether this is the first time that some work is asked for on a value. */
  isFirst(work: object, node: Node): boolean {
    this.done ??= new Map();
    if (!this.done.has(work)) this.done.set(work, new Set());
    const nodes = this.done.get(work)!;
    return !nodes.has(node) && Boolean(nodes.add(node));
  }

  get faultCount(): number {
    return this.faults.length;
  }

  /** Makes the faults in and below a value warnings that end with `doubt`; without one, drops them. */
  excuse(node: Node, doubt?: string): void {
    this.excuses.push([node, doubt]);
  }

  /** Whether a field is absent only because it is misspelt or misplaced, or its content is, which has a finding of its own. */
  isMisplaced(holder: Node, name: string): boolean {
    return this.context.once(strayFields).some(({ field, meant, home, site }) => {
      if (field.isNull) return false;
      if (!home) return site.node === holder && meant === name;
      return (home.node === holder && field.name === name) || home.node === holder.field(name);
    });
  }

  /** What is left after the excuses: of one kind at one place, the first fault that is certain, or else the first. */
  result(): readonly Fault[] {
    if (this.faults.length === 0) return this.faults;
    // Where a value has two excuses, the one that drops its faults wins.
    const excuses = new Map(this.excuses.toSorted(([, a], [, b]) => Number(a === undefined) - Number(b === undefined)));
    const kept = new Map<Node, Fault[]>();
    for (const fault of this.faults.flatMap((each) => (each.isAlwaysChecked ? each : excused(each, excuses)))) {
      const others = kept.get(fault.site.node) ?? [];
      const same = others.findIndex((other) => isSameFault(other, fault));
      if (same < 0) kept.set(fault.site.node, [...others, fault]);
      else if (others[same]!.doubt && !fault.doubt) others[same] = fault;
    }
    return [...kept.values()].flat();
  }
}

function isSameFault(a: Fault, b: Fault): boolean {
  return a.kind === b.kind && a.at.start === b.at.start && (a.kind !== 'missing' || a.message === b.message);
}

function inWords({ holder, path, isUnset }: MetCondition): string {
  const value = holder.at(...path);
  return `"${path.join('.')}" is ${isUnset ? 'not set' : value?.kind === 'scalar' ? show(value) : 'set'}`;
}

function excused(fault: Fault, excuses: ReadonlyMap<Node, string | undefined>): Fault[] {
  let { doubt } = fault;
  for (let site: Site | undefined = fault.site; site; site = site.parent) {
    if (!excuses.has(site.node)) continue;
    doubt = excuses.get(site.node);
    if (doubt === undefined) return [];
  }
  return [{ ...fault, doubt }];
}
