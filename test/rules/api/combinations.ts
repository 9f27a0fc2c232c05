// Objects whose verdict hangs on several fields at once, which no single mutation makes. test/real/ has 1.34 confirm each.
import { object, pod, service } from './manifests';

const annotatedPod = (annotations, spec) =>
  object(
    'v1',
    'Pod',
    `spec: {containers: [{name: web, image: web}], ${spec}}`,
    `name: web, annotations: {${annotations}}`,
  );
const job = (spec) =>
  object(
    'batch/v1',
    'Job',
    `spec: {template: {metadata: {labels: {app: web}}, spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}, ${spec}}`,
  );
const volume = (source, metadata?) =>
  object(
    'v1',
    'PersistentVolume',
    `spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, ${source}}`,
    metadata,
  );
const storageClass = (rest) => object('storage.k8s.io/v1', 'StorageClass', `provisioner: example.com/disk\n${rest}`);
const slice = (spec) =>
  object(
    'resource.k8s.io/v1',
    'ResourceSlice',
    `spec: {driver: a.example.com, pool: {name: a, resourceSliceCount: 1}, ${spec}}`,
  );
const crd = (schema, version = '') =>
  object(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    `spec:
  group: example.com
  scope: Cluster
  names: {plural: pools, kind: Pool}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, ${schema}}}, ${version}}]`,
    'name: pools.example.com',
  );

const CLAIM = 'accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}';
const SCRATCH = `{name: scratch, ephemeral: {volumeClaimTemplate: {spec: {${CLAIM}}}}}`;
const SECCOMP = 'seccomp.security.alpha.kubernetes.io/pod';
const CONFINED = 'securityContext: {seccompProfile: {type: RuntimeDefault}}';
const MOUNT_OPTIONS = 'name: web, annotations: {volume.beta.kubernetes.io/mount-options: hard}';
const INT_OR_STRING = '{anyOf: [{type: integer}, {type: string}]}';

/** Each with a part of the message. */
export const REFUSED: Record<string, [files: Record<string, string>, message: RegExp]> = {
  'a seccomp annotation that differs from the field': [
    annotatedPod(`${SECCOMP}: unconfined`, CONFINED),
    /annotation and field must match/,
  ],
  'tolerations in an annotation that is no JSON list': [
    annotatedPod('scheduler.alpha.kubernetes.io/tolerations: "{}"', ''),
    /JSON list/,
  ],
  "a volume that uses an ephemeral volume's claim": [
    pod('', `volumes: [${SCRATCH}, {name: again, persistentVolumeClaim: {claimName: web-scratch}}]`),
    /created for an ephemeral volume/,
  ],
  'an ephemeral volume whose claim would have too long a name': [
    object(
      'v1',
      'Pod',
      `spec: {containers: [{name: web, image: web}], volumes: [${SCRATCH}]}`,
      `name: ${'a'.repeat(246)}`,
    ),
    /under 253/,
  ],
  'an Event as an owner': [
    object('v1', 'ConfigMap', '', 'name: web, ownerReferences: [{apiVersion: v1, kind: Event, name: a, uid: b}]'),
    /not be Event/,
  ],
  "a Job's selector that rules out its own pods": [
    job('selector: {matchExpressions: [{key: app, operator: DoesNotExist}]}'),
    /does not match/,
  ],
  "a Job's selector for another Job": [
    job('selector: {matchExpressions: [{key: job-name, operator: In, values: [other]}]}'),
    /auto-generated/,
  ],
  'a ReplicationController with no labels beside a placeholder': [
    object('v1', 'ReplicationController', 'spec: {template: {spec: {containers: [{name: web, image: "${IMAGE}"}]}}}'),
    /needs a "selector"/,
  ],
  'two families for a headless Service that selects pods': [
    service('clusterIP: None, ipFamilies: [IPv4, IPv6], selector: {app: web}'),
    /at most 1/,
  ],
  'topology annotations that differ': [
    object(
      'v1',
      'Service',
      'spec: {ports: [{port: 80}]}',
      `name: web, annotations: {
      service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: disabled}`,
    ),
    /when both are specified/,
  ],
  'mount options in an annotation of a CSI volume': [
    volume('csi: {driver: a, volumeHandle: a}', MOUNT_OPTIONS),
    /may not be set when "spec.csi"/,
  ],
  'too long a name for an iSCSI interface': [
    volume(
      `iscsi: {targetPortal: ${'a'.repeat(61)}, lun: 0, iqn: "iqn.2001-04.com.example:a", initiatorName: "iqn.2001-04.com.example:b"}`,
    ),
    /under 64/,
  ],
  'one topology in two orders': [
    storageClass(
      'allowedTopologies: [{matchLabelExpressions: [{key: z, values: [a, b]}]}, {matchLabelExpressions: [{key: z, values: [b, a]}]}]',
    ),
    /unique/,
  ],
  'parameters that kubectl drops': [
    object('storage.k8s.io/v1', 'VolumeAttributesClass', 'driverName: a\nparameters:\n  iops:'),
    /not be empty/,
  ],
  'tolerations that differ only in their time': [
    object(
      'node.k8s.io/v1',
      'RuntimeClass',
      `handler: a
scheduling: {tolerations: [{key: a, effect: NoExecute, tolerationSeconds: 1}, {key: a, effect: NoExecute, tolerationSeconds: 2}]}`,
    ),
    /unique/,
  ],
  "a system priority as everyone's default": [
    object(
      'scheduling.k8s.io/v1',
      'PriorityClass',
      'value: 2000001000\nglobalDefault: true',
      'name: system-node-critical',
    ),
    /reserved/,
  ],
  'a slice with two terms for its nodes': [slice('nodeSelector: {nodeSelectorTerms: [{}, {}]}'), /at most 1/],
  'opaque parameters that are a list': [
    object('resource.k8s.io/v1', 'DeviceClass', 'spec: {config: [{opaque: {driver: a.example.com, parameters: [a]}}]}'),
    /must be a mapping/,
  ],
  'a scale subresource indented below status': [
    crd('', 'subresources: {status: {scale: {specReplicasPath: .spec.n}}}'),
    /"scale" is an unknown field/,
  ],
  'types in a later allOf': [
    crd(`properties: {port: {x-kubernetes-int-or-string: true, allOf: [{pattern: a}, ${INT_OR_STRING}]}}`),
    /structural/,
  ],
  'a field of list items that only a branch has': [
    crd(
      'properties: {all: {type: array, items: {type: object}}}, anyOf: [{properties: {all: {items: {properties: {size: {minimum: 1}}}}}}]',
    ),
    /"size" must also be specified/,
  ],
};

export const ACCEPTED: Record<string, Record<string, string>> = {
  "seccomp's older name for the default profile": annotatedPod(`${SECCOMP}: docker/default`, CONFINED),
  'huge pages of a Pod whose container requests cpu': pod(
    'resources: {requests: {cpu: 1}}',
    'resources: {limits: {hugepages-2Mi: 2Mi}}',
  ),
  'an init container with only a gated lifecycle': pod(
    '',
    'initContainers: [{name: init, image: init, lifecycle: {stopSignal: SIGTERM}}]',
  ),
  "a Job's selector for its own name": job(
    'selector: {matchExpressions: [{key: job-name, operator: In, values: [web]}]}',
  ),
  'no succeeded indexes': job(
    'completionMode: Indexed, completions: 3, successPolicy: {rules: [{succeededIndexes: ""}]}',
  ),
  'two families for a headless Service without a selector': service('clusterIP: None, ipFamilies: [IPv4, IPv6]'),
  'mount options in an annotation of an NFS volume': volume('nfs: {server: a, path: /a}', MOUNT_OPTIONS),
  'a gated source in another namespace': object(
    'v1',
    'PersistentVolumeClaim',
    `spec: {${CLAIM}, dataSourceRef: {kind: Seed, name: a, namespace: b}}`,
  ),
  'a name label that the server overwrites': object(
    'v1',
    'Namespace',
    '',
    'name: web, labels: {kubernetes.io/metadata.name: my name}',
  ),
  'types in the first allOf': crd(
    `properties: {port: {x-kubernetes-int-or-string: true, allOf: [${INT_OR_STRING}, {pattern: a}]}}`,
  ),
};
