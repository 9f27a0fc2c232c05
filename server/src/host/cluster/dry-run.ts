// Submits objects by server-side dry run.
import { resourceName } from '../../kubernetes/cluster/served-api';
import type { Verdict } from '../../kubernetes/cluster/snapshot';
import { submissionOf } from '../../kubernetes/cluster/submission';
import type { Resource } from '../../kubernetes/resource';
import type { Node } from '../../text/tree';
import { collectionPath, isPathSegment } from './api-discovery';
import type { Connection } from './connection';
import { unjudged, verdictOf } from './dry-run-answers';
import { reasonFor } from './object-reader';

const FREE_TEXT = ['command', 'args', 'annotations', 'stringData'];

/** The verdicts, by what was submitted. */
export async function submitAll(
  connection: Connection,
  resources: readonly Resource[],
  namespaces: readonly string[],
  onProgress?: (step: string) => void,
): Promise<Map<string, Verdict>> {
  const bodies = new Map(
    resources.filter(({ isUnreadable }) => !isUnreadable).map((resource) => [submissionOf(resource), resource]),
  );
  let done = 0;
  return new Map(
    await Promise.all(
      [...bodies].map(async ([body, resource]) => {
        const verdict = await submit(connection, resource, body, namespaces);
        onProgress?.(`Dry run: ${++done} of ${bodies.size} objects`);
        return [body, verdict] as const;
      }),
    ),
  );
}

async function submit(
  { client, cluster }: Connection,
  resource: Resource,
  body: string,
  namespaces: readonly string[],
): Promise<Verdict> {
  const { apiVersion = '', kind = '', name, namespace = cluster.defaultNamespace, root } = resource;
  const served = cluster.api.exactly(apiVersion, kind);
  if (resource.isEncrypted || mayBeFilledIn(root))
    return unjudged('objects that hold placeholders or encrypted values');
  if (!served) return unjudged('objects of a kind that the cluster does not serve yet');
  if (name === undefined || !isPathSegment(name) || !isPathSegment(namespace))
    return unjudged('objects without a usable name');
  if (served.isNamespaced && namespaces.length > 0 && !namespaces.includes(namespace))
    return unjudged('objects outside the chosen namespaces');
  try {
    return verdictOf(
      await client.dryRun(`${collectionPath(served, namespace)}/${encodeURIComponent(name)}`, body),
      resourceName(served),
    );
  } catch (error) {
    return unjudged(`${resourceName(served)}: ${reasonFor(error)}`);
  }
}

/** A script's `$HOME` looks like a placeholder too. As it is sent as text, only a verdict on that very value could mislead. */
function mayBeFilledIn(node: Node): boolean {
  if (isSentAsText(node)) return node.children.some((child) => child.hasUnknownName);
  return node.isUnknown || node.children.some((child) => child.hasUnknownName || mayBeFilledIn(child));
}

function isSentAsText({ name = '', kind, parent }: Node): boolean {
  if (name === 'value') return parent?.parent?.name === 'env';
  if (name === 'data') return kind === 'map' && parent?.get('kind')?.text === 'ConfigMap';
  return kind !== 'scalar' && FREE_TEXT.includes(name);
}
