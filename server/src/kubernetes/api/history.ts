// The built-in API versions that were deprecated or removed, from Kubernetes 1.16 on.
import { onFirstUse } from '../../libraries';
import { groupBy } from '../../util/grouping';

export interface RetiredApi {
  readonly apiVersion: string;
  readonly kind: string;
  readonly deprecatedIn: string;
  /** For releases after the newest that we know, this is the plan. */
  readonly removedIn: string | undefined;
  /** The API version that serves the same kind now, and the release that brought it. */
  readonly successor: { readonly apiVersion: string; readonly since: string } | undefined;
  /** What to do where the kind itself is gone. */
  readonly advice: string | undefined;
}

type Row = readonly [
  apiVersion: string,
  kinds: string,
  deprecatedIn: string,
  removedIn: string | undefined,
  successor: string,
  since?: string,
];

const WEBHOOKS = 'MutatingWebhookConfiguration ValidatingWebhookConfiguration';
const POLICIES = 'ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding';
const FLOW_CONTROL = 'FlowSchema PriorityLevelConfiguration';
const DEVICES = 'DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice';
const ACCESS_REVIEWS = 'LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview';
const POD_SECURITY = 'Label namespaces for Pod Security admission instead, or use an admission policy.';

/** In a row without `since`, the successor is advice. */
const ROWS: readonly Row[] = [
  ['extensions/v1beta1', 'DaemonSet Deployment ReplicaSet', '1.8', '1.16', 'apps/v1', '1.9'],
  ['apps/v1beta1', 'ControllerRevision Deployment StatefulSet', '1.8', '1.16', 'apps/v1', '1.9'],
  ['apps/v1beta2', 'ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet', '1.9', '1.16', 'apps/v1', '1.9'],
  ['extensions/v1beta1', 'NetworkPolicy', '1.9', '1.16', 'networking.k8s.io/v1', '1.8'],
  ['extensions/v1beta1', 'PodSecurityPolicy', '1.11', '1.16', POD_SECURITY],
  [
    'auditregistration.k8s.io/v1alpha1',
    'AuditSink',
    '1.19',
    '1.19',
    "Configure the API server's audit webhook instead.",
  ],
  ['settings.k8s.io/v1alpha1', 'PodPreset', '1.20', '1.20', 'Use a mutating admission webhook instead.'],
  ['batch/v2alpha1', 'CronJob', '1.8', '1.21', 'batch/v1', '1.21'],
  ['extensions/v1beta1', 'Ingress', '1.14', '1.22', 'networking.k8s.io/v1', '1.19'],
  ['networking.k8s.io/v1beta1', 'Ingress IngressClass', '1.19', '1.22', 'networking.k8s.io/v1', '1.19'],
  ['admissionregistration.k8s.io/v1beta1', WEBHOOKS, '1.16', '1.22', 'admissionregistration.k8s.io/v1', '1.16'],
  ['apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', '1.16', '1.22', 'apiextensions.k8s.io/v1', '1.16'],
  ['apiregistration.k8s.io/v1beta1', 'APIService', '1.19', '1.22', 'apiregistration.k8s.io/v1', '1.10'],
  ['authentication.k8s.io/v1beta1', 'TokenReview', '1.19', '1.22', 'authentication.k8s.io/v1', '1.6'],
  ['authorization.k8s.io/v1beta1', ACCESS_REVIEWS, '1.19', '1.22', 'authorization.k8s.io/v1', '1.6'],
  ['certificates.k8s.io/v1beta1', 'CertificateSigningRequest', '1.19', '1.22', 'certificates.k8s.io/v1', '1.19'],
  ['coordination.k8s.io/v1beta1', 'Lease', '1.19', '1.22', 'coordination.k8s.io/v1', '1.14'],
  [
    'rbac.authorization.k8s.io/v1beta1',
    'ClusterRole ClusterRoleBinding Role RoleBinding',
    '1.17',
    '1.22',
    'rbac.authorization.k8s.io/v1',
    '1.8',
  ],
  ['scheduling.k8s.io/v1beta1', 'PriorityClass', '1.14', '1.22', 'scheduling.k8s.io/v1', '1.14'],
  ['storage.k8s.io/v1beta1', 'CSIDriver', '1.19', '1.22', 'storage.k8s.io/v1', '1.18'],
  ['storage.k8s.io/v1beta1', 'CSINode', '1.17', '1.22', 'storage.k8s.io/v1', '1.17'],
  ['storage.k8s.io/v1beta1', 'StorageClass', '1.19', '1.22', 'storage.k8s.io/v1', '1.6'],
  ['storage.k8s.io/v1beta1', 'VolumeAttachment', '1.19', '1.22', 'storage.k8s.io/v1', '1.13'],
  ['autoscaling/v2beta1', 'HorizontalPodAutoscaler', '1.22', '1.25', 'autoscaling/v2', '1.23'],
  ['batch/v1beta1', 'CronJob', '1.21', '1.25', 'batch/v1', '1.21'],
  ['discovery.k8s.io/v1beta1', 'EndpointSlice', '1.21', '1.25', 'discovery.k8s.io/v1', '1.21'],
  ['events.k8s.io/v1beta1', 'Event', '1.22', '1.25', 'events.k8s.io/v1', '1.19'],
  ['node.k8s.io/v1beta1', 'RuntimeClass', '1.22', '1.25', 'node.k8s.io/v1', '1.20'],
  ['policy/v1beta1', 'PodDisruptionBudget', '1.21', '1.25', 'policy/v1', '1.21'],
  ['policy/v1beta1', 'PodSecurityPolicy', '1.21', '1.25', POD_SECURITY],
  ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', '1.23', '1.26', 'autoscaling/v2', '1.23'],
  ['flowcontrol.apiserver.k8s.io/v1beta1', FLOW_CONTROL, '1.23', '1.26', 'flowcontrol.apiserver.k8s.io/v1', '1.29'],
  ['storage.k8s.io/v1beta1', 'CSIStorageCapacity', '1.24', '1.27', 'storage.k8s.io/v1', '1.24'],
  ['flowcontrol.apiserver.k8s.io/v1beta2', FLOW_CONTROL, '1.26', '1.29', 'flowcontrol.apiserver.k8s.io/v1', '1.29'],
  ['flowcontrol.apiserver.k8s.io/v1beta3', FLOW_CONTROL, '1.29', '1.32', 'flowcontrol.apiserver.k8s.io/v1', '1.29'],
  ['authentication.k8s.io/v1beta1', 'SelfSubjectReview', '1.30', '1.33', 'authentication.k8s.io/v1', '1.28'],
  ['admissionregistration.k8s.io/v1beta1', POLICIES, '1.31', '1.34', 'admissionregistration.k8s.io/v1', '1.30'],
  ['networking.k8s.io/v1beta1', 'IPAddress ServiceCIDR', '1.34', '1.37', 'networking.k8s.io/v1', '1.33'],
  ['storage.k8s.io/v1beta1', 'VolumeAttributesClass', '1.34', '1.37', 'storage.k8s.io/v1', '1.34'],
  ['resource.k8s.io/v1beta1', DEVICES, '1.35', '1.38', 'resource.k8s.io/v1', '1.34'],
  ['resource.k8s.io/v1beta2', DEVICES, '1.36', '1.39', 'resource.k8s.io/v1', '1.34'],
  ['v1', 'ComponentStatus', '1.19', undefined, "Ask the components' own health endpoints instead."],
  ['v1', 'Endpoints', '1.33', undefined, 'Use an EndpointSlice of discovery.k8s.io/v1 instead.'],
];

export const retiredApis = onFirstUse((): readonly RetiredApi[] =>
  ROWS.flatMap(([apiVersion, kinds, deprecatedIn, removedIn, next, since]) => {
    const [successor, advice] = since === undefined ? [undefined, next] : [{ apiVersion: next, since }, undefined];
    return kinds.split(' ').map((kind) => ({ apiVersion, kind, deprecatedIn, removedIn, successor, advice }));
  }),
);

const byKind = onFirstUse(() => groupBy(retiredApis(), ({ kind }): string | undefined => kind));

export function retiredApi(apiVersion: string | undefined, kind: string | undefined): RetiredApi | undefined {
  return byKind()
    .get(kind)
    ?.find((api) => api.apiVersion === apiVersion);
}
