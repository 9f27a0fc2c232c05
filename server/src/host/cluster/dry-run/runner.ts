// Submits objects by server-side dry run.
import { resourceName, type ServedKind } from '../../../kubernetes/cluster/served-api';
import type { Verdict } from '../../../kubernetes/cluster/snapshot';
import { submissionOf } from '../../../kubernetes/cluster/submission';
import type { Resource } from '../../../kubernetes/resource';
import { builtInKind, builtInType } from '../../../schema/pack';
import type { Node } from '../../../text/tree';
import { collectionPath, isPathSegment } from '../connection/api-discovery';
import { applyRequest } from './apply-request';
import type { Connection } from '../connection/connect';
import { unjudged, verdictOf } from './answers';
import { reasonFor } from '../object-reader';
import type { ApiObject } from '../stored-object';

const FREE_TEXT = ['command', 'args', 'annotations', 'stringData'];
const HELD_BY_STORED_OBJECT = /already exists|already allocated|exceeded quota/;

type Send = (target: { served: ServedKind; collection: string; path: string; body: string }) => Promise<Verdict>;

/** Submits objects, and keeps the verdicts by what was submitted. */
export class DryRunner {
  readonly verdicts = new Map<string, Verdict>();

  constructor(
    private readonly connection: Connection,
    private readonly namespaces: readonly string[],
    private readonly onProgress: ((step: string) => void) | undefined,
  ) {}

  /** As the present manager of each would. */
  apply(resources: readonly Resource[]): Promise<void> {
    const { client, cluster } = this.connection;
    return this.submit(resources, async ({ served, path, body }) => {
      const stored = await client.find<ApiObject>(path);
      const kind = builtInKind(served.apiVersion, served.kind);
      const release = kind?.servedIn.find((each) => cluster.version?.startsWith(`${each}.`)) ?? kind?.servedIn.at(-1);
      const schema = kind && release ? builtInType(kind.typeName, release) : undefined;
      return verdictOf(await client.dryRun(applyRequest(path, body, stored, schema)), resourceName(served));
    });
  }

  /** As if the stored objects had been deleted. The server admits and validates one before it finds its name taken. */
  create(resources: readonly Resource[]): Promise<void> {
    return this.submit(resources, async ({ served, collection, body }) => {
      const answer = await this.connection.client.dryRun({
        method: 'POST',
        path: collection,
        contentType: 'application/json',
        query: { fieldManager: 'kubeproof' },
        body,
      });
      const verdict = verdictOf(answer, resourceName(served));
      return { ...verdict, refusals: verdict.refusals.filter(({ message }) => !HELD_BY_STORED_OBJECT.test(message)) };
    });
  }

  isRefused(resource: Resource): boolean {
    return !resource.isUnreadable && Boolean(this.verdicts.get(submissionOf(resource))?.refusals.length);
  }

  private async submit(resources: readonly Resource[], send: Send): Promise<void> {
    const bodies = new Map(
      resources.filter(({ isUnreadable }) => !isUnreadable).map((resource) => [submissionOf(resource), resource]),
    );
    let done = 0;
    await Promise.all(
      [...bodies].map(async ([body, resource]) => {
        this.verdicts.set(body, await this.submitOne(resource, body, send));
        this.onProgress?.(`Dry run: ${++done} of ${bodies.size} objects`);
      }),
    );
  }

  private async submitOne(resource: Resource, body: string, send: Send): Promise<Verdict> {
    const { connection, namespaces } = this;
    const { apiVersion = '', kind = '', name, namespace = connection.cluster.defaultNamespace, root } = resource;
    const served = connection.cluster.api.exactly(apiVersion, kind);
    if (resource.isEncrypted || mayBeFilledIn(root))
      return unjudged('objects that hold placeholders or encrypted values');
    if (!served) return unjudged('objects of a kind that the cluster does not serve yet');
    if (name === undefined || !isPathSegment(name) || !isPathSegment(namespace))
      return unjudged('objects without a usable name');
    if (served.isNamespaced && namespaces.length > 0 && !namespaces.includes(namespace))
      return unjudged('objects outside the chosen namespaces');
    const collection = collectionPath(served, namespace);
    try {
      return await send({ served, collection, path: `${collection}/${encodeURIComponent(name)}`, body });
    } catch (error) {
      return unjudged(`${resourceName(served)}: ${reasonFor(error)}`);
    }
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
