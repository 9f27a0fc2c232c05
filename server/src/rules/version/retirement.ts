// What the rules on removed and on deprecated API versions share.
import { retiredApi, type RetiredApi } from '../../kubernetes/api/history';
import { migrate } from './migrations';
import { compareVersions } from '../../values/versions';
import { safeFix, unsafeFix, type Fix, type ResourceContext } from '../rule';

export interface Retirement {
  readonly api: RetiredApi;
  readonly stage: 'removed' | 'deprecated' | 'current';
}

export function retirementOf({ resource, release }: ResourceContext): Retirement | undefined {
  const api = retiredApi(resource.apiVersion, resource.kind);
  if (!api) return undefined;
  const isReached = (milestone: string | undefined) =>
    milestone !== undefined && compareVersions(release.chosen ?? release.version, milestone) >= 0;
  return { api, stage: isReached(api.removedIn) ? 'removed' : isReached(api.deprecatedIn) ? 'deprecated' : 'current' };
}

export function wayForward(
  { resource, release }: ResourceContext,
  { successor, advice }: RetiredApi,
): { advice: string; fix?: Fix | undefined } {
  if (!successor) return { advice: advice! };
  const { apiVersion, since } = successor;
  if (release.chosen !== undefined && compareVersions(release.chosen, since) < 0) {
    return { advice: `Its successor ${apiVersion} needs Kubernetes ${since}.` };
  }
  const { edits, caveat } = migrate(resource, apiVersion);
  const fix = release.chosen === undefined || caveat ? unsafeFix : safeFix;
  return {
    advice: `Use ${apiVersion}.${caveat ? ` ${caveat}` : ''}`,
    fix: fix(`Migrate to ${apiVersion}`, edits, 'Migrate all removed and deprecated APIs'),
  };
}
