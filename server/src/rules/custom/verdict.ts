// The one pass that judges a custom resource by its CRD. Each rule reports one part of it.
import { breachesAt, customSitesOf, type Breach, type CustomSite } from '../../kubernetes/custom/breaches';
import { withDefaults } from '../../kubernetes/custom/defaults';
import { crdsOf, definitionsIn, isLegible, type Definition } from '../../kubernetes/custom/definitions';
import { ruleResultsAt, type RuleResult } from '../../kubernetes/custom/rule-results';
import { CustomSchema } from '../../kubernetes/custom/schema';
import type { Match } from '../../kubernetes/scope/scope';
import { nameOf, sitesOf } from '../../schema/walk';
import { withoutField } from '../../text/derive';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { MAX_INT32 } from '../api/vocabulary';
import type { Details, ResourceContext } from '../rule';
import { strayFields, type StrayField } from '../schema/stray-fields';

const SHAPE_KEYWORDS = /^(type|required|enum|format|max[A-Z]\w+)$/;

export interface Verdict {
  readonly definition: Definition;
  readonly strays: readonly StrayField[];
  readonly breaches: readonly Breach[];
  readonly ruleResults: readonly RuleResult[];
}

export interface Objection extends Details {
  readonly at: Span;
  readonly message: string;
}

export const crdMatch = ({ db, resource, scope }: ResourceContext): Match => crdsOf(db, resource, scope);

/** Where several CRDs are equally near, a place is reported only if all of them object to it. */
export function reportObjections(context: ResourceContext, objectionsIn: (verdict: Verdict) => Objection[]): void {
  if (!(context.schema instanceof CustomSchema)) return;
  const [first = [], ...others] = context.once(verdictsOf).map(objectionsIn);
  const { isDistant } = context.once(crdMatch);
  for (const { at, message, ...details } of first) {
    const isShared = others.every((other) =>
      other.some((objection) => objection.at.source === at.source && objection.at.start === at.start),
    );
    if (isShared) context.report(at, message, { ...details, uncertain: isDistant || details.uncertain });
  }
}

function verdictsOf(context: ResourceContext): Verdict[] {
  const { resources } = context.once(crdMatch);
  return resources.every(isLegible)
    ? definitionsIn(resources, context.resource).map((definition) => judge(context.resource.root, definition))
    : [];
}

function judge(root: Node, definition: Definition): Verdict {
  const { schema, version } = definition;
  const strays = strayFields({ sites: sitesOf(root, schema).filter((site) => site.schema instanceof CustomSchema) });
  const defaulted = withDefaults(withoutField(root, 'sops'), schema);
  const node = version.at('subresources', 'status') ? withoutField(defaulted, 'status') : defaulted;
  const sites = customSitesOf({ node, schema, parent: undefined });
  const breaches = breachesAt(sites);
  if (breaches.length === 0) breaches.push(...scaleBreaches(sites, version));
  // The server runs no rule on an object of the wrong shape, where they would only repeat the fault.
  const isShapeless =
    strays.some(({ field }) => !field.isNull) ||
    breaches.some(({ keyword }) => SHAPE_KEYWORDS.test(keyword.name ?? ''));
  const ruleResults = isShapeless ? [] : ruleResultsAt(sites);
  return { definition, strays, breaches: breaches.filter((breach) => !isAstray(breach, strays)), ruleResults };
}

/** The field behind a scale subresource must hold a number of replicas, whatever its schema allows. */
function scaleBreaches(sites: readonly CustomSite[], version: Node): Breach[] {
  const keyword = version.at('subresources', 'scale', 'specReplicasPath');
  const node = keyword?.string ? sites[0]!.node.at(...keyword.string.split('.').slice(1)) : undefined;
  const replicas = node?.number ?? 0;
  const site = replicas < 0 || replicas > MAX_INT32 ? sites.find((each) => each.node === node) : undefined;
  if (!keyword || !site) return [];
  return [
    {
      site,
      keyword,
      message: `Invalid value: ${nameOf(site)} should be a non-negative integer of at most ${MAX_INT32}.`,
    },
  ];
}

/** A field that is missing because it is misspelt or misplaced has a finding of its own. */
function isAstray({ site, missing }: Breach, strays: readonly StrayField[]): boolean {
  const isHere = (node: Node) => node.source === site.node.source && node.start === site.node.start;
  return (
    missing !== undefined &&
    strays.some(
      ({ field, meant, home, site: holder }) =>
        !field.isNull &&
        (home ? isHere(home.node) && field.name === missing : isHere(holder.node) && meant === missing),
    )
  );
}
