import { resourceRule } from '../rule';
import { retirementOf, wayForward } from './retirement';

export const deprecatedApi = resourceRule({
  id: 'version/deprecated-api',
  severity: 'warning',
  summary: 'An object uses an API version that is deprecated in the chosen release.',
  why: 'The API server still takes the object, but a later release will not. Where no removal is planned, this is only a note.',
  prevents: ['is deprecated in', 'unavailable in'],
  fixes: 'safe',
  example: {
    settings: { kubernetesVersion: '1.31' },
    files: {
      'level.yaml': `
        apiVersion: «flowcontrol.apiserver.k8s.io/v1beta3»
        kind: PriorityLevelConfiguration
        metadata:
          name: exempt
        spec:
          type: Exempt`,
    },
  },
  check(context) {
    const retirement = retirementOf(context);
    if (!retirement || retirement.stage === 'removed') return;
    const { apiVersion, kind, deprecatedIn, removedIn } = retirement.api;
    if (!context.schema)
      context.notChecked(`the fields of ${kind} of ${apiVersion}, which is older than Kubeproof's schemas`);
    if (retirement.stage === 'current') return;
    const { advice, fix } = wayForward(context, retirement.api);
    const end = removedIn ? `, and unavailable from ${removedIn}` : '';
    const message = `${kind} of ${apiVersion} is deprecated since Kubernetes ${deprecatedIn}${end}. ${advice}`;
    context.report(context.resource.root.get('apiVersion')!, message, {
      fix,
      severity: removedIn ? 'warning' : 'info',
    });
  },
});
