apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  minReadySeconds: 10
  progressDeadlineSeconds: 300
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector:
    matchLabels: {app: web}
    matchExpressions: [{key: track, operator: In, values: [stable]}, {key: canary, operator: DoesNotExist}]
  template:
    metadata: {labels: {app: web, track: stable}, annotations: {example.com/scrape: "true"}}
    spec:
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [pod-template-hash]}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [track]}]
      initContainers: [{name: migrate, image: web}]
      containers: [{name: web, image: web, ports: [{containerPort: 80, hostPort: 8080}]}]
      volumes: [{name: disk, gcePersistentDisk: {pdName: disk, readOnly: true}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  podManagementPolicy: Parallel
  ordinals: {start: 1}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: db, image: db, volumeMounts: [{name: data, mountPath: /data}, {name: shm, mountPath: /dev/shm}]}]
      volumes: [{name: shm, emptyDir: {}}]
  volumeClaimTemplates:
    - metadata: {name: data, labels: {app: db}}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%, maxSurge: 0}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      containers: [{name: agent, image: agent, ports: [{containerPort: 9100}]}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: cache}
spec:
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec: {containers: [{name: cache, image: cache}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: legacy}
spec:
  replicas: 2
  selector: {app: legacy}
  template:
    metadata: {labels: {app: legacy}}
    spec: {containers: [{name: legacy, image: legacy}]}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: db-1}
revision: 1
data: {spec: {}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: shards}
spec:
  completionMode: Indexed
  completions: 10
  parallelism: 3
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  podReplacementPolicy: Failed
  managedBy: example.com/queue
  successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 2}]}
  podFailurePolicy:
    rules:
      - {action: FailIndex, onExitCodes: {containerName: shard, operator: In, values: [1, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template:
    spec: {restartPolicy: Never, containers: [{name: shard, image: shard}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: adopting}
spec:
  manualSelector: true
  selector: {matchLabels: {run: import}}
  template:
    metadata: {labels: {run: import}}
    spec: {restartPolicy: OnFailure, containers: [{name: import, image: import}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup}
spec:
  schedule: 30 2 * * 1-5
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  jobTemplate:
    metadata: {labels: {app: backup}}
    spec:
      template:
        spec: {restartPolicy: OnFailure, containers: [{name: backup, image: backup}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 50%, selector: {matchLabels: {app: web}}}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: simple}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 5, targetCPUUtilizationPercentage: 80}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
    - {type: ContainerResource, containerResource: {name: memory, container: web, target: {type: AverageValue, averageValue: 500Mi}}}
    - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: 1k}}}
    - type: Object
      object: {describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: web}, metric: {name: hits}, target: {type: Value, value: 10k}}
    - {type: External, external: {metric: {name: queue, selector: {matchLabels: {queue: mail}}}, target: {type: Value, value: 30}}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 300, selectPolicy: Min, policies: [{type: Percent, value: 10, periodSeconds: 60}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue}
spec:
  updateStrategy: {type: OnDelete}
  selector: {matchExpressions: [{key: app, operator: Exists}, {key: track, operator: NotIn, values: [canary]}]}
  template:
    metadata: {labels: {app: queue}, annotations: {container.apparmor.security.beta.kubernetes.io/queue: runtime/default}}
    spec:
      containers: [{name: queue, image: queue, volumeDevices: [{name: raw, devicePath: /dev/raw}]}]
      volumes: [{name: raw, emptyDir: {}}, {name: settings, configMap: {name: queue}}]
  volumeClaimTemplates:
    - {metadata: {name: raw}, spec: {accessModes: [ReadWriteOnce], volumeMode: Block, resources: {requests: {storage: 1Gi}}}}
    - {metadata: {name: spare}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: single}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: single}}
  template:
    metadata: {labels: {app: single}}
    spec:
      resources: {limits: {cpu: 1, memory: 1Gi}}
      containers: [{name: app, image: app, resources: {requests: {cpu: 500m}, limits: {memory: 1Gi}}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: surging}
spec:
  updateStrategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}
  selector: {matchLabels: {app: surging}}
  template:
    metadata: {labels: {app: surging}}
    spec: {containers: [{name: agent, image: agent}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: implied, labels: {app: implied}}
spec:
  template:
    metadata: {labels: {app: implied}}
    spec: {containers: [{name: implied, image: implied}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: once, labels: {app: once}}
spec:
  template:
    metadata: {labels: {app: once}}
    spec: {restartPolicy: Never, containers: [{name: once, image: once}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: shards}
spec:
  schedule: "@hourly"
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 4
      backoffLimitPerIndex: 1
      podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: NotIn, values: [0, 3]}}, {action: Count, onPodConditions: [{type: DisruptionTarget, status: "False"}]}]}
      template:
        spec: {restartPolicy: Never, containers: [{name: shard, image: shard}]}
