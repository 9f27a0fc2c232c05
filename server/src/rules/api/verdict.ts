// The one pass over an object that predicts the API server's answer. Each rule reports one kind of its faults.
import { onFirstUse } from '../../libraries';
import type { Schema } from '../../schema/schema';
import type { Site } from '../../schema/walk';
import type { ResourceContext } from '../rule';
import { typeTables } from './kinds';
import { judgeMetadata } from './kinds/metadata';
import { all, demandChoice, demandFields, fieldsMarked, ignored, Judge, optional, siteAt, type Constraint, type Fault, type FaultKind, type Spec } from './vocabulary';

export function reportFaults(context: ResourceContext, kind: FaultKind): void {
  for (const fault of context.once(faultsOf)) {
    if (fault.kind !== kind) continue;
    const { at, message, doubt, fix, related } = fault;
    context.report(at, doubt ? `${message} ${doubt}` : message, { fix, related, uncertain: doubt !== undefined });
  }
}

export function faultsOf(context: ResourceContext): readonly Fault[] {
  const judge = new Judge(context);
  const [root] = context.sites;
  const spec = root?.schema.name === undefined ? undefined : specOf(root.schema.name);
  judgeMetadata(judge, spec !== undefined);
  if (root?.schema.name === undefined) return judge.verdict();
  if (!spec) judge.excuse(root.node, 'Kubeproof has only the schema of this API version, which may ask more than the server does.');
  const status = context.resource.kind === 'Node' ? undefined : siteAt(root, 'status');
  if (status) ignored(status, judge);
  for (const site of context.sites) judgeSite(site, judge);
  return judge.verdict();
}

function judgeSite(site: Site, judge: Judge): void {
  const { node, schema, parent } = site;
  const isItem = parent?.node.kind === 'list';
  if (schema.enum) {
    if (isItem || node.string) demandChoice(site, schema.enum, judge);
  } else if (schema.name !== undefined && (node.kind === 'map' || (isItem && node.isNull))) {
    constraintOf(schema)(site, judge);
  }
}

const specs = onFirstUse(() => {
  const byType = new Map<string, Spec[]>();
  for (const [type, spec] of typeTables.flatMap((table) => Object.entries(table))) byType.set(type, [...(byType.get(type) ?? []), spec]);
  return byType;
});

/** These earlier versions have the types of v1, and are validated by the same code. */
const LIKE_V1 = /^((?:admissionregistration|flowcontrol|networking|storage)\.v1)beta\d|^(resource\.v1)beta2/;

function specOf(typeName: string): Spec | undefined {
  return specs().get(typeName.replace(LIKE_V1, '$1$2'));
}

const constraints = new WeakMap<Schema, Constraint>();

function constraintOf(schema: Schema): Constraint {
  let constraint = constraints.get(schema);
  if (constraint) return constraint;
  const spec = specOf(schema.name!) ?? [];
  const exempt = fieldsMarked(spec, optional);
  const needed = schema.required?.filter((name) => !exempt.includes(name) && schema.fields?.[name]?.default === undefined) ?? [];
  constraint = needed.length === 0 ? all(spec) : all((site, judge) => demandFields(site, needed, judge), spec);
  constraints.set(schema, constraint);
  return constraint;
}
