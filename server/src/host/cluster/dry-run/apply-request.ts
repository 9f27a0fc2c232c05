// The request that an object's present manager would send to apply a file. Under any other manager's name the server
// would keep what the file dropped, and refuse the mixture: two ports of one name, or `value` beside `valueFrom`.
import { fieldsOfItem, type FieldSet } from '../../../kubernetes/cluster/authorship';
import { threeWayPatch } from '../../../kubernetes/cluster/three-way-patch';
import type { Schema } from '../../../schema/schema';
import { isObject, parseJson, type JsonObject } from '../../../util/json';
import type { DryRun } from '../connection/api-client';
import type { ApiObject } from '../stored-object';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** `schema` is a built-in kind's: only those take a strategic merge patch. */
export function applyRequest(
  path: string,
  body: string,
  stored: ApiObject | undefined,
  schema: Schema | undefined,
): DryRun {
  const object = JSON.parse(body) as JsonObject;
  // The manager that owns most of what the file holds. `kubectl edit` and autoscalers own little.
  const [owner] = (stored?.metadata?.managedFields ?? [])
    .filter(({ subresource }) => !subresource)
    .map((entry) => ({ ...entry, share: sizeOf(ownedPart({ data: object.stringData, ...object }, entry.fieldsV1)) }))
    .sort((a, b) => b.share - a.share || Number(b.operation === 'Apply') - Number(a.operation === 'Apply'));
  const lastApplied = parseJson(stored?.metadata?.annotations?.[LAST_APPLIED] ?? '');
  const query = { fieldManager: owner?.manager ?? 'kubeproof' };
  const written = isObject(lastApplied) ? lastApplied : owner && ownedPart(stored, owner.fieldsV1);
  const original = owner?.operation === 'Apply' ? undefined : written;
  if (!isObject(original))
    return {
      method: 'PATCH',
      path,
      contentType: 'application/apply-patch+yaml',
      query: { ...query, force: 'true' },
      body,
    };
  const contentType = `application/${schema ? 'strategic-merge-patch' : 'merge-patch'}+json`;
  // Without these the patch would also remove the labels and annotations that others wrote.
  const metadata = { labels: {}, annotations: {}, ...(object.metadata as object) };
  const patch = threeWayPatch(original, { ...object, metadata }, schema);
  return { method: 'PATCH', path, contentType, query, body: JSON.stringify(patch) };
}

function ownedPart(value: unknown, fields: FieldSet | undefined): unknown {
  if (!fields) return undefined;
  const steps = Object.keys(fields);
  // Without steps below it, a value is owned as a whole, or is a mapping that was written empty.
  if (steps.length === 0) return isObject(value) ? {} : value;
  if (Array.isArray(value)) return value.flatMap((item) => ownedPart(item, fieldsOfItem(fields, item)) ?? []);
  if (!isObject(value)) return value;
  const owned = Object.entries(value).map(([name, field]) => [name, ownedPart(field, fields[`f:${name}`])] as const);
  return Object.fromEntries(owned.filter(([, part]) => part !== undefined));
}

function sizeOf(value: unknown): number {
  if (value === undefined) return 0;
  return typeof value === 'object' && value
    ? Object.values(value).reduce<number>((sum, part) => sum + sizeOf(part), 1)
    : 1;
}
