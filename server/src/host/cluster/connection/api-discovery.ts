// Asks a cluster which kinds it serves. An aggregated API that is down costs only its own kinds.
import { groupOf } from '../../../kubernetes/api/built-in-groups';
import { ServedApi, type ServedKind } from '../../../kubernetes/cluster/served-api';
import type { ApiClient } from './api-client';
import { ApiRefusal, NoAnswer } from '../errors';

const AGGREGATED = ['v2', 'v2beta1'].map(
  (version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`,
);
const ACCEPT = [...AGGREGATED, 'application/json'].join(',');

interface AggregatedVersion {
  readonly version: string;
  readonly freshness?: string;
  readonly resources?: readonly { resource: string; scope: string; responseKind?: { kind?: string } }[];
}

/** Servers before 1.27 give only the names of their versions. */
interface Discovery {
  readonly items?: readonly { metadata?: { name?: string }; versions?: readonly AggregatedVersion[] }[];
  readonly versions?: readonly string[];
  readonly groups?: readonly { versions?: readonly { groupVersion: string }[] }[];
}

interface VersionContent {
  readonly apiVersion: string;
  /** Undefined if it did not answer. */
  readonly kinds: readonly ServedKind[] | undefined;
}

export async function discoverApi(client: ApiClient): Promise<ServedApi> {
  const roots = await Promise.all(['/api', '/apis'].map((path) => client.get<Discovery>(path, ACCEPT)));
  const named = roots.flatMap(({ versions = [], groups = [] }) => [
    ...versions,
    ...groups.flatMap((group) => group.versions ?? []).map(({ groupVersion }) => groupVersion),
  ]);
  const contents = [
    ...roots.flatMap(aggregatedContents),
    ...(await Promise.all(named.map((apiVersion) => askVersion(client, apiVersion)))),
  ];
  if (contents.length === 0) throw new ApiRefusal(200, 'it lists no API versions');
  return new ServedApi(
    contents.flatMap(({ kinds }) => kinds ?? []),
    contents.filter(({ kinds }) => !kinds).map(({ apiVersion }) => apiVersion),
  );
}

export function versionPath(apiVersion: string): string {
  return apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
}

export function collectionPath(
  { apiVersion, plural, isNamespaced }: ServedKind,
  namespace: string | undefined,
): string {
  return `${versionPath(apiVersion)}${isNamespaced && namespace !== undefined ? `/namespaces/${encodeURIComponent(namespace)}` : ''}/${plural}`;
}

/** Whether an object or namespace can have this name. Others would lead a request to some other path. */
export function isPathSegment(name: string): boolean {
  return !/^\.{0,2}$|[/%\p{Cs}]/u.test(name);
}

function aggregatedContents({ items = [] }: Discovery): VersionContent[] {
  return items.flatMap(({ metadata, versions = [] }) =>
    versions.map(({ version, freshness, resources = [] }) => {
      const apiVersion = metadata?.name ? `${metadata.name}/${version}` : version;
      const kinds = resources.flatMap(({ resource, scope, responseKind }) =>
        responseKind?.kind ? [served(apiVersion, responseKind.kind, resource, scope === 'Namespaced')] : [],
      );
      return { apiVersion, kinds: freshness === 'Stale' ? undefined : kinds };
    }),
  );
}

async function askVersion(client: ApiClient, apiVersion: string): Promise<VersionContent> {
  try {
    const { resources = [] } = await client.get<{ resources?: { name: string; kind: string; namespaced: boolean }[] }>(
      versionPath(apiVersion),
    );
    const withoutSubresources = resources.filter(({ name }) => !name.includes('/'));
    return {
      apiVersion,
      kinds: withoutSubresources.map(({ name, kind, namespaced }) => served(apiVersion, kind, name, namespaced)),
    };
  } catch (error) {
    if (apiVersion !== 'v1' && (error instanceof ApiRefusal || error instanceof NoAnswer))
      return { apiVersion, kinds: undefined };
    throw error;
  }
}

function served(apiVersion: string, kind: string, plural: string, isNamespaced: boolean): ServedKind {
  return { apiVersion, group: groupOf(apiVersion), kind, plural, isNamespaced };
}
