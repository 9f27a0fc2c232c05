// The one pass over an object that predicts the API server's answer. Each rule reports one kind of its faults.
import type { Resource } from '../../kubernetes/resource';
import { onFirstUse } from '../../libraries';
import { builtInKind } from '../../schema/pack';
import type { Schema } from '../../schema/schema';
import { append } from '../../util/grouping';
import { compareVersions } from '../../values/versions';
import type { ResourceContext } from '../rule';
import { typeTables } from './kinds';
import { checkOtherMetadata, metadataOfBuiltIn } from './kinds/metadata';
import {
  fieldsMarked,
  ignored,
  optional,
  Plan,
  requireChoice,
  required,
  sameFor,
  uncheckedAs,
  Validator,
  type Fault,
  type FaultKind,
  type Spec,
} from './constraints';

export const hasFaults = (context: ResourceContext): boolean => context.once(faultsOf).length > 0;

export function reportFaults(context: ResourceContext, kind: FaultKind): void {
  for (const fault of context.once(faultsOf)) {
    if (fault.kind !== kind) continue;
    const { at, message, doubt, fix, related } = fault;
    const uncertain = doubt !== undefined;
    const { chosen, version } = context.release;
    // A later release may have added a choice, though hardly one that is a slip away from an old one.
    const mayBeNew = kind === 'choice' && !fix && chosen !== undefined && compareVersions(chosen, version) > 0;
    const severity = mayBeNew ? 'info' : undefined;
    context.report(at, doubt ? `${message} ${doubt}` : message, { fix, related, severity, uncertain });
  }
}

export function faultsOf(context: ResourceContext): readonly Fault[] {
  const validator = new Validator(context);
  const { sites } = context;
  const root = sites[0];
  const rootPlan = root && rootPlanOf(root.schema, context.resource);
  if (!rootPlan) {
    checkOtherMetadata(validator);
    return validator.result();
  }
  rootPlan.run(root, validator);
  for (let i = 1; i < sites.length; i++) {
    const site = sites[i]!;
    const { node, schema } = site;
    // In a list, Go decodes an empty item as an empty string or struct.
    const isItem = site.parent!.node.kind === 'list';
    if (schema.enum !== undefined) {
      if (node.string || isItem) requireChoice(site, schema.enum, validator);
    } else if (schema.name !== undefined && (node.kind === 'map' || (isItem && node.isNull))) {
      planOf(schema).run(site, validator);
    }
  }
  return validator.result();
}

const specs = onFirstUse(() => {
  const byType = new Map<string, Spec[]>();
  for (const [type, spec] of typeTables.flatMap((table) => Object.entries(table))) append(byType, type, spec);
  return byType;
});

/** These earlier versions have the types of v1, and are validated by the same code. */
const LIKE_V1 = /^((?:admissionregistration|flowcontrol|networking|storage)\.v1)beta\d|^(resource\.v1)beta2/;

function specOf(typeName: string): Spec | undefined {
  return specs().get(typeName.replace(LIKE_V1, '$1$2'));
}

/** What the tables say of a type, and the fields that its schema requires and the tables do not exempt. */
function wholeSpecOf({ name, required: names = [], fields }: Schema): Spec {
  const spec = specOf(name!) ?? [];
  const exempt = fieldsMarked(spec, optional);
  const needed = names.filter((field) => !exempt.includes(field) && fields?.[field]?.default === undefined);
  return [sameFor(needed, required), spec];
}

/** By a type's fields, which all its uses within one release share. */
const plans = new WeakMap<object, Plan>();

function planOf(schema: Schema): Plan {
  const key = schema.fields ?? schema;
  let plan = plans.get(key);
  if (!plan) plans.set(key, (plan = new Plan(wholeSpecOf(schema))));
  return plan;
}

const onlyBySchema = uncheckedAs(
  'Kubeproof has only the schema of this API version, which may ask more than the server does.',
);
const rootPlans = new WeakMap<Schema, Plan>();

/** Undefined for a kind that is not built in. */
function rootPlanOf(schema: Schema, { apiVersion = '', kind = '' }: Resource): Plan | undefined {
  if (schema.name === undefined || rootPlans.has(schema)) return rootPlans.get(schema);
  const builtIn = builtInKind(apiVersion, kind);
  const isCovered = specOf(schema.name) !== undefined;
  const metadata = builtIn ? metadataOfBuiltIn(builtIn, isCovered) : [];
  // The server drops the status of a new object, but for a Node's.
  const status = kind === 'Node' ? [] : { status: ignored };
  const plan = new Plan([metadata, wholeSpecOf(schema), isCovered ? [] : onlyBySchema, status]);
  rootPlans.set(schema, plan);
  return plan;
}
