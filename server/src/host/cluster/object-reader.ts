// Reads objects, and keeps account of what was read in full and what could not be.
import { livePath } from '../../kubernetes/cluster/live-paths';
import { resourceName, type ServedKind } from '../../kubernetes/cluster/served-api';
import {
  select,
  selectionKey,
  UNREAD,
  type Selected,
  type Selection,
  type StoredObject,
} from '../../kubernetes/cluster/snapshot';
import { builtInKind } from '../../schema/pack';
import { listed, quote } from '../../text/wording';
import { groupBy } from '../../util/grouping';
import { closest } from '../../util/similar';
import { collectionPath, isPathSegment } from './connection/api-discovery';
import type { Connection } from './connection/connect';
import { ApiRefusal, ClusterError, NoAnswer } from './errors';
import { toStoredObject, type ApiObject } from './stored-object';

const PAGE_SIZE = 250;
/** One CRD can be a megabyte. */
export const CRD_PAGE_SIZE = 20;
/** Asked for more names than this in one namespace, a list is cheaper. */
const MAX_SINGLE_READS = 8;

export class ObjectReader {
  readonly objects = new Map<string, StoredObject>();
  readonly selections = new Map<string, Selected>();
  /** The namespaces in which some request succeeded; undefined stands for the whole cluster. */
  private readonly readable = new Set<string | undefined>();
  /** Chosen namespaces that the user may not look up. */
  private readonly unconfirmed: string[] = [];
  private readonly failures = new Map<string, { what: string; why: string; namespaces: Set<string> }>();

  constructor(
    private readonly connection: Connection,
    private readonly namespaces: readonly string[],
  ) {}

  get notChecked(): string[] {
    const where = (namespaces: Set<string>) =>
      namespaces.size > 0 ? ` in ${listed([...namespaces].sort(), 'and', 4)}` : '';
    const holdsNothing = (name: string) => ![...this.objects.values()].some(({ namespace }) => namespace === name);
    return [
      ...[...this.failures.values()].map(({ what, why, namespaces }) => `${what}${where(namespaces)}: ${why}`).sort(),
      ...this.unconfirmed
        .filter(holdsNothing)
        .map((name) => `whether the namespace ${quote(name)} exists: forbidden to this user`),
    ];
  }

  /** A misspelt namespace would list as empty, and pass. `upcoming` are those that the files are about to make. */
  async confirmNamespaces(upcoming: (name: string) => boolean): Promise<void> {
    const served = this.connection.cluster.api.preferred('Namespace', '');
    if (!served) return;
    for (const name of this.namespaces) {
      const { isComplete, paths } = await this.read({ served, name }, undefined, false);
      if (!isComplete) this.unconfirmed.push(name);
      if (!isComplete || paths.length > 0 || upcoming(name)) continue;
      const all = await this.read({ served }, undefined, false);
      const names = all.paths.map((path) => this.objects.get(path)!.name);
      const meant = closest(name, names);
      throw new ClusterError(
        `the cluster has no namespace ${quote(name)}${meant ? `; did you mean ${quote(meant)}?` : ''}`,
      );
    }
  }

  /** A check that read nothing must not pass. */
  confirmAccess(): void {
    const who = `context ${quote(this.connection.cluster.name)}`;
    const closed = this.namespaces.find((name) => !this.readable.has(name));
    if (closed !== undefined) {
      const advice = this.unconfirmed.includes(closed) ? 'its spelling and your rights' : 'your rights';
      throw new ClusterError(`${who} may read nothing in the namespace ${quote(closed)}: check ${advice}`);
    }
    if (this.readable.size === 0) {
      const [{ why } = { why: 'it serves none of the kinds' }] = this.failures.values();
      throw new ClusterError(`${who} could read nothing of the cluster: ${why}`);
    }
  }

  /** A kind in the chosen namespaces, or in all. One who may not list it everywhere may still list it in their own. */
  async survey(served: ServedKind, fieldSelector?: string): Promise<void> {
    const list = (namespace?: string) => this.read({ served, namespace }, fieldSelector);
    if (served.isNamespaced && this.namespaces.length > 0) await Promise.all(this.namespaces.map(list));
    else if (!(await list()).isComplete && served.isNamespaced) await list(this.connection.cluster.defaultNamespace);
  }

  async answer(questions: readonly Selection[]): Promise<void> {
    const byName = questions.filter(({ name, served }) => name !== undefined && served.kind !== 'Secret');
    const byPlace = groupBy(byName, (question) => selectionKey({ ...question, name: undefined }));
    const lists = [...byPlace.values()]
      .filter(({ length }) => length > MAX_SINGLE_READS)
      .map(([first]) => ({ ...first!, name: undefined }));
    // A list that is refused says nothing about the names in it, which are then asked for one by one.
    await Promise.all(lists.filter((list) => !select(this, list)).map((list) => this.read(list, undefined, false)));
    await Promise.all(questions.filter((question) => !select(this, question)).map((question) => this.read(question)));
  }

  private async read(selection: Selection, fieldSelector?: string, isNoted = true): Promise<Selected> {
    const { served, namespace } = selection;
    let result = UNREAD;
    let failure: string | undefined;
    if (served.isNamespaced && this.namespaces.length > 0 && !this.namespaces.includes(namespace ?? '')) {
      failure = 'outside the chosen namespaces';
    } else {
      try {
        result = {
          paths: (await this.fetch(selection, fieldSelector)).map((object) => this.store(served, object)),
          isComplete: true,
        };
        if (served.kind !== 'Namespace') this.readable.add(served.isNamespaced ? namespace : undefined);
      } catch (error) {
        failure = reasonFor(error, served);
      }
    }
    if (failure !== undefined && isNoted) this.note(selection, failure);
    // Some objects of a kind, picked by a field, prove nothing about the others.
    if (fieldSelector === undefined && (isNoted || result.isComplete))
      this.selections.set(selectionKey(selection), result);
    return result;
  }

  private async fetch(
    { served, namespace, name, labels }: Selection,
    fieldSelector: string | undefined,
  ): Promise<StoredObject[]> {
    if (![namespace, name].every((segment) => segment === undefined || isPathSegment(segment))) return [];
    const { client } = this.connection;
    const path = collectionPath(served, namespace);
    const keep = (object: ApiObject) => toStoredObject(served, object);
    if (name !== undefined && (namespace !== undefined || !served.isNamespaced)) {
      const object = await client.find<ApiObject>(`${path}/${encodeURIComponent(name)}`);
      return object ? [keep(object)] : [];
    }
    const fields = name === undefined ? fieldSelector : `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`;
    const limit = String(served.kind === 'CustomResourceDefinition' ? CRD_PAGE_SIZE : PAGE_SIZE);
    return client.list(
      path,
      { limit, ...(fields && { fieldSelector: fields }), ...(labels && { labelSelector: labels }) },
      keep,
    );
  }

  private store({ apiVersion, kind }: ServedKind, object: StoredObject): string {
    const path = livePath({ apiVersion, kind, namespace: object.namespace, name: object.name });
    if (!this.objects.has(path)) this.objects.set(path, object);
    return path;
  }

  private note({ served, namespace }: Selection, why: string): void {
    const what = `${resourceName(served)}${served.isNamespaced && namespace === undefined ? ' across namespaces' : ''}`;
    const failure = this.failures.get(what + why) ?? { what, why, namespaces: new Set() };
    this.failures.set(what + why, failure);
    if (served.isNamespaced && namespace !== undefined) failure.namespaces.add(namespace);
  }
}

/** Silence about a built-in kind means that the cluster is gone. Any other kind may hang on a webhook or an aggregated API. */
export function reasonFor(error: unknown, served?: ServedKind): string {
  if (error instanceof ApiRefusal) return error.status === 403 ? 'forbidden to this user' : error.message;
  if (error instanceof NoAnswer && !(served && builtInKind(served.apiVersion, served.kind))) return error.reason;
  throw error;
}
