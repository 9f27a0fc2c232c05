// Writes server/data/kubernetes.json from what real API servers publish: structure only, no descriptions.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PackedSchema, SchemaPack } from '../server/src/schema/pack-format';
import { packOpenApiSchema, shortTypeName, type OpenApiSchema } from '../server/src/schema/openapi';
import { SERVER_RELEASES, startApiServer, type ApiServer } from './lib/api-server';
import { ROOT } from './lib/programs';

interface ApiResource {
  name: string;
  kind: string;
  namespaced: boolean;
  verbs: string[];
}

const EVERYTHING_ON = ['--runtime-config=api/all=true', '--feature-gates=AllAlpha=true,AllBeta=true'];

async function generate(): Promise<void> {
  const pack: SchemaPack = { releases: SERVER_RELEASES, kinds: {}, types: {} };
  for (const [index, release] of SERVER_RELEASES.entries()) {
    const seen = new Set<string>();
    // The default server goes first, so that its enums and required fields are the ones kept.
    for (const flags of [[], EVERYTHING_ON]) {
      const server = await startApiServer(release, flags);
      await addServer(pack, server, 1 << index, flags.length === 0 ? 'served' : 'optional', seen).finally(() => server.stop());
    }
    console.log(`${release}: ${seen.size} types`);
  }
  const table = (rows: object) => `{\n${Object.entries(rows).sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, row]) => `${JSON.stringify(key)}:${JSON.stringify(row)}`).join(',\n')}\n}`;
  writeFileSync(join(ROOT, 'server/data/kubernetes.json'), `{"releases":${JSON.stringify(pack.releases)},\n"kinds":${table(pack.kinds)},\n"types":${table(pack.types)}}\n`);
}

async function addServer(pack: SchemaPack, server: ApiServer, release: number, how: 'served' | 'optional', seen: Set<string>): Promise<void> {
  const get = async <T>(path: string) => JSON.parse((await server.call('GET', path)).text) as T;
  const { groups } = await get<{ groups: { versions: { groupVersion: string }[] }[] }>('/apis');
  for (const apiVersion of ['v1', ...groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion))]) {
    const path = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
    const { schemas } = (await get<{ components: { schemas: Record<string, OpenApiSchema> } }>(`/openapi/v3${path}`)).components;
    const addType = (longName: string): void => {
      if (seen.has(longName)) return;
      seen.add(longName);
      addVariant(pack, shortTypeName(longName), release, packOpenApiSchema(schemas[longName]!, addType));
    };
    for (const { name, kind, namespaced } of (await get<{ resources: ApiResource[] }>(path)).resources) {
      const longName = Object.keys(schemas).find((candidate) =>
        schemas[candidate]!['x-kubernetes-group-version-kind']?.some((id) => id.kind === kind && [id.group, id.version].filter(Boolean).join('/') === apiVersion));
      if (name.includes('/') || !longName) continue;
      addType(longName);
      const entry = (pack.kinds[`${apiVersion} ${kind}`] ??= { type: shortTypeName(longName), plural: name, namespaced, served: 0, optional: 0 });
      if (!(entry.served & release)) entry[how] |= release;
    }
  }
}

function addVariant(pack: SchemaPack, name: string, release: number, schema: PackedSchema): void {
  const variants = (pack.types[name] ??= []);
  const twin = variants.find(([, other]) => JSON.stringify(other) === JSON.stringify(schema));
  if (twin) twin[0] |= release;
  else variants.push([release, schema]);
}

void generate();
