import { knownReleases } from '../../schema/pack';
import { compareVersions } from '../../values/versions';
import { resourceRule } from '../rule';
import { retirementOf, wayForward } from './retirement';

export const removedApi = resourceRule({
  id: 'version/removed-api',
  severity: 'error',
  summary: 'An object uses an API version that Kubernetes has removed.',
  why: 'The API server no longer knows the kind in this version. The fix rewrites the object for its successor, fields included.',
  prevents: ['no matches for kind', 'ensure CRDs are installed first'],
  fixes: 'safe',
  example: {
    files: {
      'budget.yaml': `
        apiVersion: «policy/v1beta1»
        kind: PodDisruptionBudget
        metadata:
          name: web
        spec:
          minAvailable: 1
          selector:
            matchLabels:
              app: web`,
    },
  },
  check(context) {
    const retirement = retirementOf(context);
    if (retirement?.stage !== 'removed') return;
    const { apiVersion, kind, removedIn = '' } = retirement.api;
    const isPlanned = compareVersions(removedIn, knownReleases().at(-1)!) > 0;
    const couldBeOlder = context.release.chosen === undefined && compareVersions(removedIn, knownReleases()[0]!) > 0;
    const { advice, fix } = wayForward(context, retirement.api);
    const fact = `${kind} of ${apiVersion} was ${isPlanned ? 'due to be ' : ''}removed in Kubernetes ${removedIn} (no matches for kind).`;
    const message = `${fact} ${advice}${couldBeOlder ? ' Set kubernetesVersion if your clusters are older.' : ''}`;
    context.report(context.resource.root.get('apiVersion')!, message, { fix, uncertain: isPlanned || couldBeOlder });
  },
});
