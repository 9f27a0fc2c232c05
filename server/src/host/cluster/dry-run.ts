// Submits objects by server-side dry run, and sorts the answers into faults of the object and reasons that it went unjudged.
import { resourceName } from '../../kubernetes/cluster/served-api';
import type { Verdict } from '../../kubernetes/cluster/snapshot';
import { submissionOf } from '../../kubernetes/cluster/submission';
import type { Resource } from '../../kubernetes/resource';
import type { Node } from '../../text/tree';
import { jsonOf, type Answer } from './api-client';
import { collectionPath, isPathSegment } from './api-discovery';
import type { Connection } from './connection';
import { reasonFor } from './object-reader';

const LONGEST_MESSAGE = 600;

interface Status {
  readonly message?: string;
  readonly details?: { readonly kind?: string; readonly causes?: readonly { field?: string; message?: string }[] };
}

/** The verdicts, by what was submitted. */
export async function submitAll(
  connection: Connection,
  resources: readonly Resource[],
  namespaces: readonly string[],
  onProgress?: (step: string) => void,
): Promise<Map<string, Verdict>> {
  const bodies = new Map(resources.filter(({ isUnreadable }) => !isUnreadable).map((resource) => [submissionOf(resource), resource]));
  let done = 0;
  return new Map(await Promise.all([...bodies].map(async ([body, resource]) => {
    const verdict = await submit(connection, resource, body, namespaces);
    onProgress?.(`Dry run: ${++done} of ${bodies.size} objects`);
    return [body, verdict] as const;
  })));
}

async function submit({ client, cluster }: Connection, resource: Resource, body: string, namespaces: readonly string[]): Promise<Verdict> {
  const { apiVersion = '', kind = '', name, namespace = cluster.defaultNamespace, root } = resource;
  const served = cluster.api.exactly(apiVersion, kind);
  if (resource.isEncrypted || mayBeFilledIn(root)) return unjudged('objects that hold placeholders or encrypted values');
  if (!served) return unjudged('objects of a kind that the cluster does not serve yet');
  if (name === undefined || !isPathSegment(name) || !isPathSegment(namespace)) return unjudged('objects without a usable name');
  if (served.isNamespaced && namespaces.length > 0 && !namespaces.includes(namespace)) return unjudged('objects outside the chosen namespaces');
  try {
    return verdictOf(await client.dryRun(`${collectionPath(served, namespace)}/${encodeURIComponent(name)}`, body), resourceName(served));
  } catch (error) {
    return unjudged(`${resourceName(served)}: ${reasonFor(error)}`);
  }
}

/** A script's `$HOME` looks like a placeholder too. As it is sent as text, only a verdict on that very value could mislead. */
function mayBeFilledIn(node: Node): boolean {
  const isFreeText = ['command', 'args', 'annotations', 'stringData'].includes(node.name ?? '') || (node.name === 'value' && node.parent?.parent?.name === 'env');
  const isConfigMapData = node.name === 'data' && node.parent?.get('kind')?.text === 'ConfigMap';
  const isSentAsText = (isFreeText && (node.kind !== 'scalar' || node.name === 'value')) || (isConfigMapData && node.kind === 'map');
  if (isSentAsText) return node.children.some((child) => child.hasUnknownName);
  return node.isUnknown || node.children.some((child) => child.hasUnknownName || mayBeFilledIn(child));
}

function verdictOf(answer: Answer, kindName: string): Verdict {
  const warnings = [...String(answer.headers.warning ?? '').matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)].map(([, text = '']) => oneLine(text.replace(/\\(.)/g, '$1')));
  if (answer.status < 300) return { refusals: [], warnings };
  const { message = `the server answered with status ${answer.status}`, details } = (jsonOf(answer) ?? {}) as Status;
  if (answer.status === 404 && details?.kind === 'namespaces') return unjudged('objects in a namespace that does not exist yet');
  if (answer.status === 404) return unjudged(`${kindName} that need an object which does not exist yet`);
  if (answer.status === 403 && / cannot (patch|create) resource |attempting to grant RBAC/.test(message)) return unjudged(`${kindName}: forbidden to this user`);
  if (answer.status === 403 && /error looking up service account|no PriorityClass with name|RuntimeClass ".*" not found/.test(message)) {
    return unjudged(`${kindName} that need an object which does not exist yet`);
  }
  // A body that does not fit the schema is answered with status 500.
  const misfits = message.includes('failed to create typed patch object') ? [...message.matchAll(/(?:^|\s)(\.\S.*?): (.+)/gm)] : [];
  if (misfits.length > 0) return { refusals: misfits.map(([, field, fault]) => refusal(field, fault!)), warnings };
  if (answer.status >= 500 || answer.status === 429 || answer.status < 400 || /does not support dry run/.test(message)) return unjudged(`${kindName}: ${oneLine(message)}`);
  const causes = (details?.causes ?? []).filter((cause) => cause.field && cause.message);
  return { refusals: causes.length > 0 ? causes.map((cause) => refusal(cause.field, cause.message!)) : [refusal(undefined, message)], warnings };
}

function refusal(field: string | undefined, fault: string): Verdict['refusals'][number] {
  // The server repeats a whole value in its error, which for a pod template is pages that may hold passwords.
  const brief = fault.replace(/^(Invalid value): (?:[&\w.]*\{|\[)[^]*[}\]]: /, '$1: ').replace(/&value\.\w+\{Value:[^]*\}/, 'another type');
  return { field, message: oneLine(field && field !== '<nil>' ? `${field.replace(/^\./, '')}: ${brief}` : brief) };
}

function unjudged(reason: string): Verdict {
  return { refusals: [], warnings: [], notChecked: reason };
}

function oneLine(text: string): string {
  const line = text.trim().replace(/\s*\n\s*/g, ' ');
  return line.length > LONGEST_MESSAGE ? `${line.slice(0, LONGEST_MESSAGE - 1)}…` : line;
}
