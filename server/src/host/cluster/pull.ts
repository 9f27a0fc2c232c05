import { definitionKey, type Pulled } from '../../kubernetes/cluster/pulled-format';
import type { ServedKind } from '../../kubernetes/cluster/served-api';
import { builtInKind } from '../../schema/pack';
import { collectionPath } from './connection/api-discovery';
import { withConnection, type Connection, type ConnectOptions } from './connection/connect';
import { ClusterError } from './errors';
import { CRD_PAGE_SIZE, reasonFor } from './object-reader';
import { definitionOnly, SchemaReader, type Definition } from './schema-reader';

/** All of a cluster's schemas, and what of them could not be read. */
export function pullSchemas(options: ConnectOptions): Promise<Pulled & { notChecked: string[] }> {
  return withConnection(
    options,
    async (connection) => {
      const { api, version } = connection.cluster;
      const reader = new SchemaReader(connection);
      options.onProgress?.('Reading schemas');
      const definitions = await readDefinitions(connection);
      const hasDefinition = ({ apiVersion, group, kind }: ServedKind) =>
        !builtInKind(apiVersion, kind) && definitions.has(definitionKey(group, kind));
      const apiVersions = new Set(
        api.kinds.filter((served) => !hasDefinition(served)).map(({ apiVersion }) => apiVersion),
      );
      await Promise.all([...apiVersions].map((apiVersion) => reader.readTypes(apiVersion)));
      const types = new Map(
        [...reader.types].flatMap(([apiVersion, published]) => (published ? [[apiVersion, published] as const] : [])),
      );
      const notChecked = [
        ...api.brokenVersions.map((name) => `${name}: it does not answer`),
        ...reader.notChecked,
      ].sort();
      return { kubernetesVersion: version, types, definitions, notChecked };
    },
    ({ message }) => {
      throw new ClusterError(message);
    },
  );
}

/** Without the CRDs the file would be of little use, and must not replace one that has them. */
async function readDefinitions({ client, cluster }: Connection): Promise<Map<string, string>> {
  const served = cluster.api.preferred('CustomResourceDefinition');
  if (!served) return new Map();
  const withoutProse = (key: string, value: unknown) =>
    key === 'description' && typeof value === 'string' ? undefined : value;
  const keep = (definition: Definition): [string, string] => [
    definitionKey(definition.spec?.group ?? '', definition.spec?.names?.kind ?? ''),
    JSON.stringify(definitionOnly(served.apiVersion, definition), withoutProse),
  ];
  try {
    return new Map(await client.list(collectionPath(served, undefined), { limit: String(CRD_PAGE_SIZE) }, keep));
  } catch (error) {
    throw new ClusterError(`the CRDs cannot be listed: ${reasonFor(error, served)}`);
  }
}
