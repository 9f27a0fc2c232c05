// The values that a file would change in a ConfigMap or Secret that is marked immutable.
import { liveDigests } from '../../kubernetes/cluster/questions';
import { digestOf } from '../../kubernetes/cluster/secret-digest';
import { dataKeysOf } from '../../kubernetes/data/keys';
import type { Resource } from '../../kubernetes/resource';
import { secretFields } from '../../kubernetes/data/secret-fields';
import type { Database } from '../../project/database';
import { decodeBase64 } from '../../values/base64';
import type { Node } from '../../text/tree';

export function changedValues(db: Database, resource: Resource, existing: Resource): Node[] {
  return resource.kind === 'Secret'
    ? changedSecretValues(db, resource, existing)
    : changedConfigValues(resource, existing);
}

/** The stored values whose keys the file does not have. */
export function droppedValues({ root }: Resource, existing: Resource): Node[] {
  const holders = ['data', 'stringData', 'binaryData'].flatMap((name) => root.get(name) ?? []);
  if (holders.some((holder) => holder.isUnknown || holder.hasUnknownKey)) return [];
  return dataKeysOf(existing).filter(({ name }) => !holders.some((holder) => holder.field(name)));
}

function changedConfigValues({ root }: Resource, existing: Resource): Node[] {
  const differs = (field: string, { name = '', string }: Node) =>
    string !== undefined &&
    !existing.root.at(field, name)?.isUnknown &&
    existing.root.at(field, name)?.text !== (field === 'binaryData' ? string.replace(/[\r\n]/g, '') : string);
  return ['data', 'binaryData'].flatMap((field) =>
    root.select(`${field}.*`).filter((value) => !value.hasUnknownName && differs(field, value)),
  );
}

/** Of a live Secret only digests are read. An earlier commit has the values. */
function changedSecretValues(db: Database, secret: Resource, existing: Resource): Node[] {
  const stored =
    db.get(liveDigests, existing.file) ??
    Object.fromEntries(digestsOf(existing).map(([{ name = '' }, digest]) => [name, digest]));
  return digestsOf(secret).flatMap(([node, digest]) => {
    const isUnknown =
      digest === undefined || node.hasUnknownName || (node.name! in stored && stored[node.name!] === undefined);
    return isUnknown || stored[node.name!] === digest ? [] : [node];
  });
}

function digestsOf(secret: Resource): [Node, string | undefined][] {
  return secretFields(secret).map(({ node, encoding }) => {
    if (node.string === undefined) return [node, undefined];
    const bytes = encoding === 'base64' ? decodeBase64(node.string) : Buffer.from(node.string);
    return [node, bytes && digestOf(bytes)];
  });
}
