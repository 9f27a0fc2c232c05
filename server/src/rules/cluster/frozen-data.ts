// The values that a file would change in a ConfigMap or Secret that is marked immutable.
import { liveDigests } from '../../kubernetes/cluster/questions';
import { digestOf } from '../../kubernetes/cluster/secret-digest';
import type { Resource } from '../../kubernetes/resource';
import { secretFields } from '../../kubernetes/data/secret-fields';
import type { Database } from '../../project/database';
import { decodeBase64 } from '../../values/base64';
import type { Node } from '../../text/tree';

export function changedValues(db: Database, resource: Resource, twin: Resource): Node[] {
  return resource.kind === 'Secret' ? changedSecretValues(db, resource, twin) : changedConfigValues(resource, twin);
}

/** The stored values whose keys the file does not have. */
export function droppedValues({ root }: Resource, twin: Resource): Node[] {
  const holders = ['data', 'stringData', 'binaryData'].flatMap((name) => root.get(name) ?? []);
  if (holders.some((holder) => holder.isUnknown || holder.fields.some(({ hasUnknownName }) => hasUnknownName)))
    return [];
  const stored = [...twin.root.select('data.*'), ...twin.root.select('binaryData.*')];
  return stored.filter(({ name = '' }) => !holders.some((holder) => holder.field(name)));
}

function changedConfigValues({ root }: Resource, twin: Resource): Node[] {
  const differs = (field: string, { name = '', string }: Node) =>
    string !== undefined &&
    twin.root.at(field, name)?.text !== (field === 'binaryData' ? string.replace(/[\r\n]/g, '') : string);
  return ['data', 'binaryData'].flatMap((field) =>
    root.select(`${field}.*`).filter((value) => !value.hasUnknownName && differs(field, value)),
  );
}

function changedSecretValues(db: Database, secret: Resource, twin: Resource): Node[] {
  const digests = db.get(liveDigests, twin.file) ?? {};
  return secretFields(secret).flatMap(({ node, encoding }) => {
    if (node.string === undefined || node.hasUnknownName) return [];
    const bytes = encoding === 'base64' ? decodeBase64(node.string) : Buffer.from(node.string);
    return bytes && digests[node.name!] !== digestOf(bytes) ? [node] : [];
  });
}
