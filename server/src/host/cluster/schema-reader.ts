// Reads what a cluster publishes of its kinds' structure.
import { onFirstUse } from '../../libraries';
import { packPublishedTypes, type OpenApiDocument, type PublishedTypes } from '../../schema/published';
import { collectionPath, versionPath } from './api-discovery';
import type { Connection } from './connection';
import { ApiRefusal } from './errors';
import { reasonFor } from './object-reader';

export class SchemaReader {
  readonly types = new Map<string, PublishedTypes | null>();
  readonly definitions = new Map<string, string | null>();
  readonly notChecked = new Set<string>();
  /** The API versions that have a document. */
  private readonly index = onFirstUse(() => this.readIndex());

  constructor(private readonly connection: Connection) {}

  async readTypes(apiVersion: string): Promise<void> {
    const { client, cluster } = this.connection;
    const path = versionPath(apiVersion);
    this.types.set(apiVersion, null);
    const index = await this.index();
    if (!index) return;
    try {
      if (!index.has(path)) throw new ApiRefusal(404, 'the cluster publishes none');
      const kinds = cluster.api.kinds.filter((served) => served.apiVersion === apiVersion).map(({ kind }) => kind);
      this.types.set(apiVersion, packPublishedTypes(await client.get<OpenApiDocument>(`/openapi/v3${path}`), apiVersion, kinds));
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
      const definition = await client.get<Definition>(`${collectionPath(served, undefined)}/${encodeURIComponent(name)}`);
      this.definitions.set(name, JSON.stringify(definitionOnly(served.apiVersion, definition)));
    } catch (error) {
      this.notChecked.add(`the schema of ${name}: ${reasonFor(error, served)}`);
    }
  }

  private async readIndex(): Promise<Set<string> | undefined> {
    try {
      const { paths = {} } = await this.connection.client.get<{ paths?: object }>('/openapi/v3');
      return new Set(Object.keys(paths).map((path) => `/${path}`));
    } catch (error) {
      const reason = error instanceof ApiRefusal && error.status === 404 ? 'it is too old to serve /openapi/v3' : reasonFor(error);
      this.notChecked.add(`the cluster's own schemas (${reason}), so the built-in ones were used`);
      return undefined;
    }
  }
}

export interface Definition {
  readonly metadata?: { readonly name?: string };
  readonly spec?: { readonly group?: string; readonly names?: { readonly kind?: string } };
}

/** A CRD without what differs between two clusters that serve the same kind. */
export function definitionOnly(apiVersion: string, { metadata, spec }: Definition) {
  return { apiVersion, kind: 'CustomResourceDefinition', metadata: { name: metadata?.name }, spec: { ...spec, conversion: undefined } };
}
