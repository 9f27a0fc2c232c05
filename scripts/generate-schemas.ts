// Writes server/data/kubernetes.json from what real API servers publish and, for newer releases, from their Go types:
// structure only, no descriptions. Run: npm run generate:schemas -- PATH
import type { SchemaPack } from '../server/src/schema/pack-format';
import { packOpenApiSchema, shortTypeName, type OpenApiSchema } from '../server/src/schema/openapi';
import { SERVER_RELEASES, startApiServer, type ApiServer } from './lib/api-server';
import { withNewerReleases } from './lib/newer-releases';
import { addVariant, writePack } from './lib/pack-writer';

interface ApiResource {
  name: string;
  kind: string;
  namespaced: boolean;
  verbs: string[];
}

const EVERYTHING_ON = ['--runtime-config=api/all=true', '--feature-gates=AllAlpha=true,AllBeta=true'];

async function generate(): Promise<void> {
  const [clone] = process.argv.slice(2);
  if (!clone) throw new Error('Give the path of a clone of https://github.com/kubernetes/api, with its tags.');
  const pack: SchemaPack = { releases: SERVER_RELEASES, kinds: {}, types: {} };
  for (const [index, release] of SERVER_RELEASES.entries()) {
    const seen = new Set<string>();
    // The default server goes first, so that its enums and required fields are the ones kept.
    for (const flags of [[], EVERYTHING_ON]) {
      const server = await startApiServer(release, flags);
      await addServer(pack, server, 1 << index, flags.length === 0 ? 'served' : 'optional', seen).finally(() =>
        server.stop(),
      );
    }
    console.log(`${release}: ${seen.size} types`);
  }
  writePack(withNewerReleases(pack, clone));
}

async function addServer(
  pack: SchemaPack,
  server: ApiServer,
  release: number,
  how: 'served' | 'optional',
  seen: Set<string>,
): Promise<void> {
  const get = async <T>(path: string) => JSON.parse((await server.call('GET', path)).text) as T;
  const { groups } = await get<{ groups: { versions: { groupVersion: string }[] }[] }>('/apis');
  for (const apiVersion of [
    'v1',
    ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion)),
  ]) {
    const path = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const { schemas } = (await get<{ components: { schemas: Record<string, OpenApiSchema> } }>(`/openapi/v3${path}`))
      .components;
    const addType = (longName: string): void => {
      if (seen.has(longName)) return;
      seen.add(longName);
      addVariant(pack, shortTypeName(longName), release, packOpenApiSchema(schemas[longName]!, addType));
    };
    for (const { name, kind, namespaced } of (await get<{ resources: ApiResource[] }>(path)).resources) {
      const longName = Object.keys(schemas).find((candidate) =>
        schemas[candidate]!['x-kubernetes-group-version-kind']?.some(
          (id) => id.kind === kind && [id.group, id.version].filter(Boolean).join('/') === apiVersion,
        ),
      );
      if (name.includes('/') || !longName) continue;
      addType(longName);
      const entry = (pack.kinds[`${apiVersion} ${kind}`] ??= {
        type: shortTypeName(longName),
        plural: name,
        namespaced,
        served: 0,
        optional: 0,
      });
      if (!(entry.served & release)) entry[how] |= release;
    }
  }
}

void generate();
