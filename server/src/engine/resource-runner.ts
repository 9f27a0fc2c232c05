import { releaseFor } from '../kubernetes/cluster/own-schemas';
import { pulledSchemasProblem } from '../kubernetes/cluster/pulled-schemas';
import { decodedSitesOf } from '../kubernetes/custom/schema';
import { targetRelease, type TargetRelease } from '../kubernetes/api/release';
import type { Resource } from '../kubernetes/resource';
import { schemaOf } from '../deploy/schemas/resource-schema';
import type { Scope } from '../kubernetes/scope/scope';
import type { Database } from '../project/database';
import { sameItems } from '../project/query';
import { settingsFor } from '../project/settings';
import type { ResourceContext } from '../rules/rule';
import { CatalogSchema } from '../schema/catalog-schema';
import type { Schema } from '../schema/schema';
import type { Site } from '../schema/walk';
import type { Span } from '../text/source';
import type { Node } from '../text/tree';
import { isErrorOrWarning, type Outcome, type Report } from './finding';
import { RuleRunner } from './rule-runner';
import type { Selection, Step } from './rule-set';

/** By an object's tree, what is left to run when it is met again under the same conditions. */
const earlierRuns = new WeakMap<Node, { readonly conditions: readonly unknown[]; readonly steps: readonly Step[] }>();

export class ResourceRunner extends RuleRunner implements ResourceContext {
  readonly release: TargetRelease;
  readonly schema: Schema | undefined = undefined;
  private walked: readonly Site[] | undefined = undefined;

  constructor(
    db: Database,
    readonly resource: Resource,
    private readonly ownScope: Scope,
    readonly isFragment = false,
  ) {
    super(db, resource.file);
    this.scopeName = ownScope.name;
    if (ownScope.isLive) {
      // The API server has already held a live object against its schema.
      this.release = targetRelease(this.settings);
      return;
    }
    this.release = releaseFor(db, resource, resource.isBuilt ? settingsFor(db, resource.home) : this.settings);
    this.schema = schemaOf(db, resource, this.release, isFragment ? undefined : ownScope);
    const problem = pulledSchemasProblem(db, resource.file);
    if (problem !== undefined) this.notChecked(problem);
  }

  get sites(): readonly Site[] {
    return (this.walked ??= this.schema ? decodedSitesOf(this.resource.root, this.schema) : []);
  }

  /** Which objects deploy together is itself known only from the index. */
  get scope(): Scope {
    this.db.hasReadIndex = true;
    return this.ownScope;
  }

  /**
   * Overlays and clusters share the objects that they do not change. A rule that passed one without a look at its scope
   * would pass it again. The editor runs it all the same, to learn what it reads.
   */
  protected override stepsOf(selection: Selection): readonly Step[] {
    const { db, resource, schema, release, settings } = this;
    if (db.isIncremental || !resource.isBuilt) return super.stepsOf(selection);
    const conditions = [db, selection, schema, settings, settingsFor(db, resource.home), release.version];
    const earlier = earlierRuns.get(resource.root);
    if (earlier && sameItems(earlier.conditions, conditions)) return earlier.steps;
    earlierRuns.set(resource.root, { conditions, steps: (this.stepsToRepeat = []) });
    return super.stepsOf(selection);
  }

  /** The rules of one operator say more than the catalog can, so it does not repeat them. */
  override run(selection: Selection, subject: () => Span): Outcome {
    const outcome = super.run(selection, subject);
    if (outcome.reports.length < 2 || (this.schema && !(this.schema instanceof CatalogSchema))) return outcome;
    const isGeneral = ({ rule }: Report) => rule.startsWith('custom/');
    const specific = outcome.reports.filter((report) => !isGeneral(report) && isErrorOrWarning(report));
    const isRepeated = ({ at }: Report) =>
      specific.some((other) => other.at.source === at.source && other.at.start === at.start);
    return { ...outcome, reports: outcome.reports.filter((report) => !isGeneral(report) || !isRepeated(report)) };
  }
}
