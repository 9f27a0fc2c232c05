import { isRecreated } from '../../changes/policies';
import { isWrittenBy } from '../../kubernetes/cluster/authorship';
import { firstChange, type Change } from '../../kubernetes/cluster/changes';
import { immutableFieldsOf, type ImmutableField } from '../../kubernetes/cluster/immutable-fields';
import { firstOmission, type Omission } from '../../kubernetes/cluster/omissions';
import { CustomSchema } from '../../kubernetes/custom/schema';
import { dataKeysOf } from '../../kubernetes/data/keys';
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { resourceRule } from '../rule';
import { fixedCustomFields } from './fixed-custom-fields';
import { changedValues, droppedValues } from './frozen-data';
import { storedObjectOf, type StoredObject, type UpdateContext } from './stored-object';

const FROZEN = 'field is immutable when `immutable` is set';
const ADVICE = ' Keep the old value, give the object a new name, or delete it just before this is applied.';
const ADVICE_FOR_DATA =
  ' Keep the old value; or add an object with a new name, move the data, and then remove this one.';

/** An object as a file has it and as the cluster does. */
interface Update extends StoredObject {
  readonly resource: Resource;
}

interface Refusal {
  readonly field: string;
  readonly phrase: string;
  /** How the two differ, as a clause. */
  readonly difference: string;
  readonly at: Node | Span;
  readonly stored: Node | undefined;
  /** A tool other than the one that wrote the value would leave it alone. */
  readonly isOmission?: boolean;
}

export const immutableField = resourceRule({
  id: 'cluster/immutable-field',
  severity: 'error',
  summary: 'A file changes a field that cannot change once its object exists.',
  why: `The file is valid by itself, and fails only against the object that the cluster already has, which \`--cluster\` or \`--since\` shows: an upgrade stops halfway. Keep the old value,
give the object a new name, or delete it first. Dropping such a field from the file resets it, which is a change too; that is a warning,
since only the tool that wrote the value takes it away. In a custom resource, the fields that count are those to which its CRD gives the
rule \`self == oldSelf\`.`,
  prevents: [
    'field is immutable',
    'may not change once set',
    'cannot change roleRef',
    'updates to statefulset spec for fields other than',
  ],
  example: { files: {} },
  check(context: UpdateContext) {
    const { resource, scope, earlier, report } = context;
    const refusals = refusalsOf(context);
    if (refusals.length === 0 || earlier?.forcing || isRecreated(scope, resource)) return;
    const { existing, isAssumed } = storedObjectOf(context)!;
    const assumption = isAssumed ? " The file names no namespace, so the context's was taken." : '';
    const advice = earlier?.loss ? ADVICE_FOR_DATA : ADVICE;
    for (const { field, phrase, difference, at, stored, isOmission } of refusals) {
      const fact = `${field} cannot change on the live ${existing.label}: ${difference} ("${phrase}").`;
      report(at, fact + (earlier ? advice : assumption), {
        uncertain: isAssumed || isOmission,
        related: earlier ? [] : [{ at: stored ?? existing.location, message: 'In the cluster' }],
      });
    }
  },
});

export function refusalsOf(context: UpdateContext): Refusal[] {
  const { db, resource, schema } = context;
  const custom = schema instanceof CustomSchema ? fixedCustomFields(resource.root, schema) : [];
  const fields = custom.length > 0 ? custom : immutableFieldsOf(resource);
  // The live object is read only where something may be refused.
  const mayBeRefused = fields.length > 0 || (resource.kind === 'ConfigMap' && resource.group === '');
  const stored = mayBeRefused && !resource.isEncrypted ? storedObjectOf(context) : undefined;
  if (!stored || stored.existing.isEncrypted) return [];
  // A custom kind's fields may differ from version to version.
  if (schema instanceof CustomSchema && stored.existing.apiVersion !== resource.apiVersion) return [];
  const update = { resource, ...stored };
  return [...fields.flatMap((field) => refusalFor(field, update) ?? []), ...refusalsOfFrozenData(db, update)];
}

function refusalFor(field: ImmutableField, { resource, existing, authors }: Update): Refusal | undefined {
  const { path, phrase = 'field is immutable', compare = firstChange, unless, mayBeLeftOut } = field;
  const roots = { written: resource.root, stored: existing.root };
  if (unless?.(roots)) return undefined;
  const steps = path.split('.');
  const written = roots.written.at(...steps);
  const change = written && compare(written, roots.stored.at(...steps), roots);
  if (change) {
    const stored = change.removed ?? change.stored;
    return { field: path, phrase, difference: describe(change, written), at: change.written, stored };
  }
  const omission = mayBeLeftOut ? undefined : firstOmission(roots.written, roots.stored, steps, authors);
  return omission && { field: path, phrase, ...leftOut(omission, resource) };
}

function refusalsOfFrozenData(db: Database, { resource, existing, authors }: Update): Refusal[] {
  const mark = existing.root.get('immutable');
  if (existing.group !== '' || mark?.boolean !== true) return [];
  const flag = resource.root.get('immutable');
  const thawed =
    flag?.boolean === false ? [{ field: 'immutable', difference: 'it is true there', at: flag, stored: mark }] : [];
  const changed = changedValues(db, resource, existing).map((at) => {
    const stored = dataKeysOf(existing).find(({ name }) => name === at.name);
    const difference = `the key ${quote(at.name!)} ${stored ? 'has another value' : 'is absent'} there`;
    return { field: 'The data', difference, at, stored };
  });
  const dropped = [...(flag ? [] : [mark]), ...droppedValues(resource, existing)]
    .filter((stored) => isWrittenBy(authors, stored))
    .map((stored) => ({
      field: stored === mark ? 'immutable' : 'The data',
      ...leftOut({ holder: resource.root, stored }, resource),
    }));
  return [...thawed, ...changed, ...dropped].map((refusal) => ({ ...refusal, phrase: FROZEN }));
}

function leftOut({ holder, stored }: Omission, resource: Resource): Omit<Refusal, 'field' | 'phrase'> {
  const name = stored.name ?? stored.get('name')?.string;
  const difference = `the file leaves out ${name === undefined ? 'an item' : quote(name)}, which was set there, so an apply resets it`;
  return { difference, at: holder === resource.root ? resource.location : holder, stored, isOmission: true };
}

function describe({ written, stored, removed }: Change, field: Node): string {
  const subject = written.path === field.path ? 'it' : written.name === undefined ? 'this item' : quote(written.name);
  if (removed)
    return `${subject} also has ${removed.name === undefined ? 'a further item' : quote(removed.name)} there`;
  if (!stored) return `${subject} is absent there`;
  // The live value takes the written one's secrecy: only the file knows what a redactor must hide.
  return show(written) === 'the value'
    ? `${subject} has another value there`
    : `${subject} is ${show(stored)} there, not ${show(written)}`;
}
