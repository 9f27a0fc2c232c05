// RBAC, admission and API extensions.
import type { ReferenceRow, Subject } from '../rows';

const RBAC = 'rbac.authorization.k8s.io';
const ADMISSION = 'admissionregistration.k8s.io';
const BINDINGS = `${RBAC}/{RoleBinding,ClusterRoleBinding}`;
const CALLED_SERVICE = {
  to: 'Service',
  namespaceAt: 'namespace',
  portAt: 'port',
  defaultPort: 443,
  isCalledOverTls: true,
  ifAbsent: 'ignored',
} as const;

const granted = (roles: string, to: string): ReferenceRow => ({
  from: `${RBAC}/${roles}`,
  at: 'rules[]',
  nameAt: 'resourceNames',
  to,
  when: (rule) => rule.select('resources[]').some(({ text }) => text === `${to.toLowerCase()}s`),
  kustomize: true,
});

export const controlPlane: Subject = {
  clusterWide: 'ClusterRole ValidatingAdmissionPolicy',
  references: [
    {
      from: BINDINGS,
      at: 'roleRef',
      to: `${RBAC}/{Role,ClusterRole}`,
      kindAt: 'kind',
      effect: 'the binding grants nothing (role not found)',
      kustomize: true,
    },
    {
      from: BINDINGS,
      at: 'subjects[]',
      to: 'ServiceAccount',
      when: (subject) => subject.get('kind')?.string === 'ServiceAccount',
      namespaceAt: 'namespace',
      use: 'subject',
      ifAbsent: 'harmless',
      effect: 'the account that was meant is granted nothing (forbidden)',
      kustomize: { withNamespace: true },
    },
    granted('{Role,ClusterRole}', 'ConfigMap'),
    granted('{Role,ClusterRole}', 'Secret'),
    granted('ClusterRole', 'PersistentVolume'),
    {
      ...CALLED_SERVICE,
      from: `${ADMISSION}/{Validating,Mutating}WebhookConfiguration`,
      at: 'webhooks[].clientConfig.service',
      use: 'webhook',
      effect: 'requests that the webhook intercepts fail (failed calling webhook)',
      kustomize: { withNamespace: true },
    },
    {
      ...CALLED_SERVICE,
      from: 'apiregistration.k8s.io/APIService',
      at: 'spec.service',
      effect: 'the API stays unavailable (MissingEndpoints, ServiceNotFound or ServicePortError)',
      kustomize: true,
    },
    {
      ...CALLED_SERVICE,
      from: 'apiextensions.k8s.io/CustomResourceDefinition',
      at: 'spec.conversion.{webhook.clientConfig,webhookClientConfig}.service',
      rule: 'conversion/service',
      effect: 'every request in another version than the stored one then fails (conversion webhook failed)',
    },
    {
      from: `${ADMISSION}/ValidatingAdmissionPolicyBinding`,
      at: 'spec',
      nameAt: 'policyName',
      to: `${ADMISSION}/ValidatingAdmissionPolicy`,
      kustomize: true,
    },
    { from: 'Node', at: 'spec.configSource.configMap', to: 'ConfigMap', kustomize: { withNamespace: true } },
  ],
};
