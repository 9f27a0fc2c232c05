// Reads what a cluster publishes of its kinds' structure.
import { resourceName, type ServedKind } from '../../kubernetes/cluster/served-api';
import { onFirstUse } from '../../libraries';
import type { OpenApiSchema } from '../../schema/openapi';
import { packPublishedTypes, type OpenApiDocument, type PublishedTypes } from '../../schema/published';
import { remember } from '../../util/memo';
import { collectionPath, versionPath } from './connection/api-discovery';
import type { Connection } from './connection/connect';
import { ApiRefusal } from './errors';
import { reasonFor } from './object-reader';

export class SchemaReader {
  readonly types = new Map<string, PublishedTypes | null>();
  readonly definitions = new Map<string, string | null>();
  readonly notChecked = new Set<string>();
  /** The kinds of one API version share a document. */
  private readonly sharedDocument = remember((apiVersion) => this.document(apiVersion));
  /** The API versions that have a document. */
  private readonly index = onFirstUse(() => this.readIndex());

  constructor(private readonly connection: Connection) {}

  async readTypes(apiVersion: string): Promise<void> {
    const { cluster } = this.connection;
    this.types.set(apiVersion, null);
    const index = await this.index();
    if (!index) return;
    try {
      if (!index.has(versionPath(apiVersion))) throw new ApiRefusal(404, 'the cluster publishes none');
      const kinds = cluster.api.kinds.filter((served) => served.apiVersion === apiVersion).map(({ kind }) => kind);
      this.types.set(apiVersion, packPublishedTypes(await this.document(apiVersion), apiVersion, kinds));
    } catch (error) {
      this.notChecked.add(`the cluster's own schemas of ${apiVersion}: ${reasonFor(error)}`);
    }
  }

  async readDefinition(name: string): Promise<void> {
    const { client, cluster } = this.connection;
    const served = cluster.api.preferred('CustomResourceDefinition');
    this.definitions.set(name, null);
    if (!served) return;
    try {
      const definition = await client.get<Definition>(
        `${collectionPath(served, undefined)}/${encodeURIComponent(name)}`,
      );
      this.definitions.set(name, JSON.stringify(definitionOnly(served.apiVersion, definition)));
    } catch (error) {
      const rebuilt =
        error instanceof ApiRefusal && error.status === 403 ? await this.rebuildDefinition(name) : undefined;
      if (rebuilt) this.definitions.set(name, JSON.stringify(definitionOnly(served.apiVersion, rebuilt)));
      else this.notChecked.add(`the schema of ${name}: ${reasonFor(error, served)}`);
    }
  }

  /** Few may read CRDs, but everyone may read the schemas that the server publishes from them. */
  private async rebuildDefinition(name: string): Promise<Definition | undefined> {
    const inVersions = this.connection.cluster.api.kinds.filter((served) => resourceName(served) === name);
    const versions = (await Promise.all(inVersions.map((served) => this.publishedVersion(served)))).filter(
      (version) => version !== undefined,
    );
    const [first] = inVersions;
    if (!first || versions.length === 0) return undefined;
    const { group, kind, plural, isNamespaced } = first;
    return {
      metadata: { name },
      spec: { group, names: { kind, plural }, scope: isNamespaced ? 'Namespaced' : 'Cluster', versions },
    };
  }

  private async publishedVersion({ apiVersion, group, kind }: ServedKind): Promise<object | undefined> {
    const name = apiVersion.slice(group.length + 1);
    try {
      const schemas = Object.values((await this.sharedDocument(apiVersion)).components?.schemas ?? {});
      const isOfKind = (schema: OpenApiSchema) =>
        schema['x-kubernetes-group-version-kind']?.some((own) => own.group === group && own.kind === kind);
      const openAPIV3Schema = schemas.find(isOfKind);
      // Whether `status` is a subresource is not published; taking it for one leaves it unjudged.
      return openAPIV3Schema && { name, served: true, subresources: { status: {} }, schema: { openAPIV3Schema } };
    } catch (error) {
      this.notChecked.add(`the cluster's own schemas of ${apiVersion}: ${reasonFor(error)}`);
      return undefined;
    }
  }

  private document(apiVersion: string): Promise<OpenApiDocument> {
    return this.connection.client.get(`/openapi/v3${versionPath(apiVersion)}`);
  }

  private async readIndex(): Promise<Set<string> | undefined> {
    try {
      const { paths = {} } = await this.connection.client.get<{ paths?: object }>('/openapi/v3');
      return new Set(Object.keys(paths).map((path) => `/${path}`));
    } catch (error) {
      const reason =
        error instanceof ApiRefusal && error.status === 404 ? 'it is too old to serve /openapi/v3' : reasonFor(error);
      this.notChecked.add(`the cluster's own schemas (${reason}), so the built-in ones were used`);
      return undefined;
    }
  }
}

export interface Definition {
  readonly metadata?: { readonly name?: string };
  readonly spec?: {
    readonly group?: string;
    readonly names?: { readonly kind?: string; readonly plural?: string };
    readonly scope?: string;
    readonly versions?: readonly object[];
  };
}

/** A CRD without what differs between two clusters that serve the same kind. */
export function definitionOnly(apiVersion: string, { metadata, spec }: Definition) {
  return {
    apiVersion,
    kind: 'CustomResourceDefinition',
    metadata: { name: metadata?.name },
    spec: { ...spec, conversion: undefined },
  };
}
