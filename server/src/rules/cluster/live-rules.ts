/**
 * The rules, by id or `family/*`, that judge the objects which a cluster holds. The API server has already accepted
 * those, and controllers have filled in their part, so rules about how a file is written would only be noise.
 */
export const LIVE_RULES: readonly string[] = [
  'cluster/missing-service',
  'cluster/no-endpoints',
  'cluster/legacy-crd',
  'cluster/unserved-stored-version',
  'webhook/*',
  'certificate/*',
  'cert-manager/stale-secret',
  'cluster-api/external-etcd',
  'cluster-api/secret-certificate',
  'cluster-api/secret-keys',
  'cluster-api/secret-label',
];

export function judgesLiveObjects(id: string): boolean {
  return LIVE_RULES.some((pattern) => pattern === id || (pattern.endsWith('*') && id.startsWith(pattern.slice(0, -1))));
}
