import { namesRule } from '../shared/rule-names';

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

export const judgesLiveObjects = (id: string): boolean => LIVE_RULES.some((name) => namesRule(name, id));
