// What has been read of a cluster. Rules ask through the queries in questions.ts.
import type { Certificate } from '../../pki/certificate';
import type { PublishedTypes } from '../../schema/published';
import type { Span } from '../../text/source';
import { livePath } from './live-paths';
import type { ServedApi, ServedKind } from './served-api';

export interface Cluster {
  /** The kubeconfig's context. */
  readonly name: string;
  /** The file that names it, if the user chose one. */
  readonly kubeconfig: string | undefined;
  /** Such as `1.34.3`, if the server tells. */
  readonly version: string | undefined;
  readonly api: ServedApi;
  /** Where kubectl would put an object that names no namespace. */
  readonly defaultNamespace: string;
  /** The user named that namespace, rather than leaving it to the context. */
  readonly isNamespaceChosen: boolean;
}

/** Objects of one kind. What is left out matches any. */
export interface Selection {
  readonly served: ServedKind;
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
  /** A label selector. */
  readonly labels?: string | undefined;
}

export interface Selected {
  readonly paths: readonly string[];
  /** There are no others: only this makes absence a proof. */
  readonly isComplete: boolean;
}

export const UNREAD: Selected = { paths: [], isComplete: false };

export interface StoredObject {
  readonly namespace: string | undefined;
  readonly name: string;
  /** YAML. */
  readonly text: string;
  /** For an immutable Secret, a digest of each value, since most are dropped from the text. */
  readonly digests?: Readonly<Record<string, string>>;
  /** Who wrote which fields, as JSON: there may be thousands of objects, and few are asked about. */
  readonly managers: string;
  /** The field managers that wrote it through another API version, one that is alpha or beta. */
  readonly prereleaseWriters?: readonly { readonly manager: string; readonly apiVersion: string }[];
}

/** The API server's answer to a dry run. */
export interface Verdict {
  readonly refusals: readonly { readonly field: string | undefined; readonly message: string }[];
  readonly warnings: readonly string[];
  /** Why it says nothing about the object. */
  readonly notChecked?: string;
}

/** The server's certificates failed verification, so nothing was read. */
export interface FailedHandshake {
  /** The kubeconfig's line that is at fault. */
  readonly at: Span;
  readonly message: string;
}

/** What the API server presented. */
export interface ServerCertificates {
  /** The kubeconfig's `server`. */
  readonly at: Span;
  /** From its own certificate up to the kubeconfig's CA, or as far as it sent them. */
  readonly path: readonly Certificate[];
}

export interface Snapshot {
  readonly cluster: Cluster | undefined;
  readonly failedHandshake?: FailedHandshake;
  readonly server?: ServerCertificates | undefined;
  /** By path. */
  readonly objects: ReadonlyMap<string, StoredObject>;
  /** By `selectionKey`, for each request that was made, a failed one too. */
  readonly selections: ReadonlyMap<string, Selected>;
  /** By API version; null where the cluster publishes none. */
  readonly types: ReadonlyMap<string, PublishedTypes | null>;
  /** Whole CRDs as JSON, by name; null where one could not be read. */
  readonly definitions: ReadonlyMap<string, string | null>;
  /** By the JSON that was submitted. */
  readonly verdicts: ReadonlyMap<string, Verdict>;
  readonly notChecked: readonly string[];
}

export const NO_CLUSTER: Snapshot = {
  cluster: undefined,
  objects: new Map(),
  selections: new Map(),
  types: new Map(),
  definitions: new Map(),
  verdicts: new Map(),
  notChecked: [],
};

export function selectionKey({ served, namespace, name, labels }: Selection): string {
  return JSON.stringify([served.apiVersion, served.kind, served.isNamespaced ? namespace : undefined, name, labels]);
}

export function selectionOfKey(api: ServedApi, key: string): Selection | undefined {
  const [apiVersion, kind, namespace, name, labels] = (JSON.parse(key) as (string | null)[]).map(
    (part) => part ?? undefined,
  );
  const served = api.exactly(apiVersion!, kind!);
  return served && { served, namespace, name, labels };
}

/** Answers from a request for exactly this or for more. Undefined if it has yet to be asked. */
export function select(snapshot: Pick<Snapshot, 'objects' | 'selections'>, selection: Selection): Selected | undefined {
  const { objects, selections } = snapshot;
  const exact = selections.get(selectionKey(selection));
  if (exact?.isComplete || selection.labels !== undefined) return exact;
  const { served, name } = selection;
  const namespace = served.isNamespaced ? selection.namespace : undefined;
  const wider = [{ served, namespace }, { served }]
    .map((other) => selections.get(selectionKey(other)))
    .find((other) => other?.isComplete);
  if (name !== undefined && (namespace !== undefined || !served.isNamespaced)) {
    const path = livePath({ ...served, namespace, name });
    return objects.has(path) ? { paths: [path], isComplete: true } : wider ? { paths: [], isComplete: true } : exact;
  }
  const matches = (object: StoredObject) =>
    (namespace ?? object.namespace) === object.namespace && (name ?? object.name) === object.name;
  return wider ? { paths: wider.paths.filter((path) => matches(objects.get(path)!)), isComplete: true } : exact;
}
