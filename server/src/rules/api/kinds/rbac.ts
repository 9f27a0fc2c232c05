import {
  dnsSubdomain,
  each,
  forbidden,
  has,
  is,
  lacks,
  oneOf,
  optional,
  pathSegment,
  required,
  when,
  type TypeTable,
} from '../constraints';

const RBAC_GROUP = 'rbac.authorization.k8s.io';

export const rbacTypes: TypeTable = {
  'rbac.v1.Role': { rules: each({ nonResourceURLs: forbidden }) },
  'rbac.v1.ClusterRole': { aggregationRule: { clusterRoleSelectors: required } },
  'rbac.v1.PolicyRule': [
    when(lacks('nonResourceURLs'), { apiGroups: required, resources: required }),
    when(has('nonResourceURLs'), { apiGroups: forbidden, resources: forbidden, resourceNames: forbidden }),
  ],
  'rbac.v1.RoleBinding': { roleRef: { kind: oneOf('Role', 'ClusterRole') } },
  'rbac.v1.ClusterRoleBinding': {
    roleRef: { kind: oneOf('ClusterRole') },
    subjects: each(when(is('kind', 'ServiceAccount'), { namespace: required })),
  },
  'rbac.v1.RoleRef': { apiGroup: [optional, oneOf(RBAC_GROUP)], name: pathSegment },
  'rbac.v1.Subject': [
    { kind: oneOf('ServiceAccount', 'User', 'Group') },
    when(is('kind', 'ServiceAccount'), { name: dnsSubdomain, apiGroup: forbidden }),
    when(is('kind', 'User', 'Group'), { apiGroup: oneOf(RBAC_GROUP) }),
  ],
};
