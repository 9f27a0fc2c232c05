// The one pass that judges a custom resource by its CRD. Each rule reports one part of it.
import { violationsAt, customSitesOf, type Violation, type CustomSite } from '../../kubernetes/custom/violations';
import { withDefaults } from '../../kubernetes/custom/defaults';
import { definitionsIn, isLegible } from '../../deploy/schemas/definitions';
import { ruleResultsAt, type RuleResult } from '../../kubernetes/custom/rule-results';
import { CustomSchema } from '../../kubernetes/custom/schema';
import { schemaSourceOf, type SchemaSource } from '../../deploy/schemas/sources';
import { nameOf, sitesOf, type Site } from '../../schema/walk';
import { withoutField } from '../../text/derive';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { MAX_INT32 } from '../api/constraints';
import type { Details, ResourceContext } from '../rule';
import { strayFields, type StrayField } from '../schema/stray-fields';

const SHAPE_KEYWORDS = /^(type|required|enum|format|max[A-Z]\w+)$/;

export interface Verdict {
  /** Where the schema is, and what it is called. */
  readonly origin: { readonly at: Span; readonly noun: string };
  readonly strays: readonly StrayField[];
  readonly violations: readonly Violation[];
  readonly ruleResults: readonly RuleResult[];
}

export interface Objection extends Details {
  readonly at: Span;
  readonly message: string;
}

/** A patch belongs to no scope, so its CRD is looked for from its file outwards. */
export const schemaSource = ({ db, resource, scope, isFragment }: ResourceContext): SchemaSource | undefined =>
  schemaSourceOf(db, resource, isFragment ? undefined : scope);

/** Where several CRDs are equally near, a place is reported only if all of them object to it. */
export function reportObjections(context: ResourceContext, objectionsIn: (verdict: Verdict) => Objection[]): void {
  if (!(context.schema instanceof CustomSchema)) return;
  const [first = [], ...others] = context.once(verdictsOf).map(objectionsIn);
  const source = context.once(schemaSource);
  const isDistant = source?.is === 'crds' && source.match.isDistant;
  for (const { at, message, ...details } of first) {
    const isShared = others.every((other) =>
      other.some((objection) => objection.at.source === at.source && objection.at.start === at.start),
    );
    if (isShared) context.report(at, message, { ...details, uncertain: isDistant || details.uncertain });
  }
}

function verdictsOf(context: ResourceContext): Verdict[] {
  const source = context.once(schemaSource);
  if (source?.is === 'json-schema')
    return [{ ...judge(context, source.schema), origin: { at: source.schema.node.focus, noun: 'JSON Schema' } }];
  const crds = source?.is === 'crds' && source.match.resources.every(isLegible) ? source.match.resources : [];
  return definitionsIn(crds, context.resource).map(({ crd, schema, version }) => ({
    ...judge(context, schema, version),
    origin: { at: crd.location, noun: 'CRD' },
  }));
}

function judge(
  { resource, isFragment }: ResourceContext,
  schema: CustomSchema,
  version?: Node,
): Omit<Verdict, 'origin'> {
  const { root } = resource;
  const strays = strayFields({ sites: sitesOf(root, schema).filter((site) => site.schema instanceof CustomSchema) });
  const defaulted = withDefaults(withoutField(root, 'sops'), schema);
  const node = !version || version.at('subresources', 'status') ? withoutField(defaulted, 'status') : defaulted;
  const sites = customSitesOf({ node, schema, parent: undefined });
  const violations = violationsAt(sites);
  if (isFragment) return { strays, violations: violations.filter(holdsInPatch), ruleResults: [] };
  if (version && violations.length === 0) violations.push(...scaleViolations(sites, version));
  // The server runs no rule on an object of the wrong shape, where they would only repeat the fault.
  const isShapeless =
    strays.some(({ field }) => !field.isNull) ||
    violations.some(({ keyword }) => SHAPE_KEYWORDS.test(keyword.name ?? ''));
  const ruleResults = isShapeless ? [] : ruleResultsAt(sites);
  const isOwnFault = ({ site, missing }: Violation) =>
    missing === undefined || !isExplainedByStray(site, missing, strays);
  return { strays, violations: violations.filter(isOwnFault), ruleResults };
}

const holdsInPatch = ({ site, keyword }: Violation) =>
  keyword.name === 'type' || (site.node.kind === 'scalar' && keyword.name === 'enum');

/** The field behind a scale subresource must hold a number of replicas, whatever its schema allows. */
function scaleViolations(sites: readonly CustomSite[], version: Node): Violation[] {
  const keyword = version.at('subresources', 'scale', 'specReplicasPath');
  const node = keyword?.string ? sites[0]!.node.at(...keyword.string.split('.').slice(1)) : undefined;
  const replicas = node?.number ?? 0;
  const site = replicas < 0 || replicas > MAX_INT32 ? sites.find((each) => each.node === node) : undefined;
  if (!keyword || !site) return [];
  const message = `Invalid value: ${nameOf(site)} should be a non-negative integer of at most ${MAX_INT32}.`;
  return [{ site, keyword, message }];
}

/** A field that is missing because it is misspelt or misplaced has a finding of its own. */
export function isExplainedByStray(site: Site, missing: string, strays: readonly StrayField[]): boolean {
  const isHere = (node: Node) => node.source === site.node.source && node.start === site.node.start;
  return strays.some(
    ({ field, meant, home, site: holder }) =>
      !field.isNull && (home ? isHere(home.node) && field.name === missing : isHere(holder.node) && meant === missing),
  );
}
