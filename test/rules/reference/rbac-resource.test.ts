import { rbacResource } from '../../../server/src/rules/reference/rbac-resource';
import { object, together, WIDGET_CRD } from '../../support/objects';
import { testRule } from '../../support/rule-tester';

const role = (groups, resources, more = '') =>
  object(
    'rbac.authorization.k8s.io/v1',
    'ClusterRole',
    'r',
    `rules: [{apiGroups: [${groups}], resources: [${resources}], verbs: [get]}${more}]`,
  );
const files = (...documents) => ({ files: { 'a.yaml': together(...documents) } });
const mended = (wrong, right) => ({ files: { 'a.yaml': wrong }, fixed: { 'a.yaml': right }, safe: false });

testRule(rbacResource, {
  'a singular with a subresource': mended(role('""', '«pod/log»'), role('""', 'pods/log')),
  'a kind': mended(role('networking.k8s.io', '«NetworkPolicy»'), role('networking.k8s.io', 'networkpolicies')),
  'a typo': mended(role('""', '«confgmaps»'), role('""', 'configmaps')),
  'the wrong group': mended(role('""', '«cronjobs»'), role('"batch"', 'cronjobs')),
  'a version in the group': mended(role('apps/v1', '«deployments»'), role('apps', 'deployments')),
  'a name for the core group': { ...files(role('core', 'users, «pods»')), fixed: false },
  "an operator's singular": files(role('cert-manager.io', '«certificate»')),
  'the singular of a CRD in view': files(WIDGET_CRD, role('example.com', '«widget»')),
  'the singular of an object beside it': files(
    object('example.com/v1', 'ShopConfig', 'a'),
    role('example.com', '«shopconfig»'),
  ),
  'not a kind that may be its own plural': files(
    object('example.com/v1', 'ShopCommunity', 'a'),
    role('example.com', 'shopcommunity'),
  ),
  'not beside the right entry': files(
    role('""', 'deployments', ', {apiGroups: [apps], resources: [deployments], verbs: [get]}'),
  ),
  'not where any of the groups has it': files(role('"", apps', 'pods, deployments')),
  'not the namesake of an alpha type': files(role('policy', 'evictions')),
  'not a retired group': files(role('extensions', 'deployments, ingresses, podsecuritypolicies')),
  'not resources that only authorizers know': files(
    role('"", certificates.k8s.io, authentication.k8s.io', 'users, groups, signers, uids, userextras/scopes'),
  ),
  "not another group's namesake": files(role('metrics.k8s.io', 'pods, nodes')),
  "not an operator's newer type": files(role('gateway.networking.k8s.io', 'sctproutes, tcproute2')),
});
