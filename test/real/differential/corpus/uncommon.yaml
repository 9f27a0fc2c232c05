# Valid uses of fields that few manifests have.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  namespace: edge
  labels: {app.kubernetes.io/name: gateway}
  annotations: {deployment.kubernetes.io/revision: "3"}
spec:
  paused: false
  revisionHistoryLimit: 3
  minReadySeconds: 10
  progressDeadlineSeconds: 120
  selector:
    matchExpressions: [{key: tier, operator: In, values: [edge, dmz]}, {key: canary, operator: DoesNotExist}]
  template:
    metadata:
      labels: {tier: edge}
      annotations:
        container.apparmor.security.beta.kubernetes.io/proxy: runtime/default
        controller.kubernetes.io/pod-deletion-cost: "100"
    spec:
      serviceAccount: gateway
      schedulerName: bin-packer
      runtimeClassName: gvisor
      priorityClassName: edge-high
      preemptionPolicy: Never
      setHostnameAsFQDN: true
      hostname: gateway
      subdomain: edge
      hostUsers: false
      overhead: {cpu: 100m, memory: 64Mi}
      imagePullSecrets: [{name: registry}]
      resources: {requests: {cpu: "1", memory: 1Gi}, limits: {cpu: "2", memory: 2Gi}}
      resourceClaims:
        - {name: nic, resourceClaimTemplateName: fast-nic}
        - {name: shared, resourceClaimName: shared-nic}
      securityContext:
        runAsGroup: 3000
        seLinuxChangePolicy: Recursive
        supplementalGroupsPolicy: Strict
        seLinuxOptions: {level: "s0:c1,c2"}
        seccompProfile: {type: Localhost, localhostProfile: profiles/edge.json}
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 40
              podAffinityTerm:
                topologyKey: topology.kubernetes.io/zone
                namespaces: [cache]
                namespaceSelector: {matchLabels: {team: edge}}
                labelSelector: {matchLabels: {app: cache}}
                mismatchLabelKeys: [tenant]
                matchLabelKeys: [release]
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
                matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]
      topologySpreadConstraints:
        - maxSkew: 2
          minDomains: 3
          topologyKey: zone
          whenUnsatisfiable: DoNotSchedule
          nodeAffinityPolicy: Honor
          nodeTaintsPolicy: Ignore
          labelSelector: {matchLabels: {tier: edge}}
          matchLabelKeys: [pod-template-hash]
      initContainers:
        - name: agent
          image: agent:1
          restartPolicy: Always
          startupProbe: {grpc: {port: 9000, service: health}}
          resources: {requests: {cpu: 100m}}
          lifecycle: {preStop: {sleep: {seconds: 5}}}
      containers:
        - name: proxy
          image: proxy:1
          terminationMessagePolicy: FallbackToLogsOnError
          terminationMessagePath: /tmp/end
          resizePolicy:
            - {resourceName: memory, restartPolicy: RestartContainer}
            - {resourceName: cpu, restartPolicy: NotRequired}
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {cpu: "1", memory: 1Gi}
            claims: [{name: nic, request: port}, {name: shared}]
          securityContext: {procMount: Unmasked, appArmorProfile: {type: RuntimeDefault}}
          livenessProbe: {exec: {command: [check]}, terminationGracePeriodSeconds: 5, timeoutSeconds: 2}
          readinessProbe:
            httpGet: {host: localhost, port: admin, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: "1"}]}
          ports:
            - {name: admin, containerPort: 9901, hostIP: 127.0.0.1, hostPort: 9901}
            - {name: sig, containerPort: 3868, protocol: SCTP}
          env:
            - name: LIMIT
              valueFrom: {resourceFieldRef: {containerName: proxy, resource: limits.memory, divisor: 1Mi}}
            - {name: TIER, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['tier']"}}}
          envFrom: [{prefix: EDGE_, secretRef: {name: edge, optional: true}}]
          volumeMounts:
            - {name: ro, mountPath: /ro, readOnly: true, recursiveReadOnly: Enabled}
            - {name: bundle, mountPath: /bundle, subPathExpr: $(TIER)}
      volumes:
        - name: ro
          csi:
            driver: secrets-store.csi.k8s.io
            readOnly: true
            volumeAttributes: {secretProviderClass: edge}
            nodePublishSecretRef: {name: creds}
        - name: bundle
          projected:
            defaultMode: 288
            sources:
              - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3600}
              - configMap: {name: ca, items: [{key: ca.crt, path: ca.crt, mode: 256}]}
              - downwardAPI:
                  items:
                    - path: cpu
                      mode: 292
                      resourceFieldRef: {containerName: proxy, resource: requests.cpu, divisor: 1m}
        - {name: pages, emptyDir: {medium: HugePages, sizeLimit: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata:
  name: legacy
  labels: {app: legacy}
  annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}
  finalizers: [example.com/drain]
  ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: legacy
      uid: 5b1c
      controller: true
      blockOwnerDeletion: true
spec:
  securityContext: {seccompProfile: {type: RuntimeDefault}}
  schedulingGates: [{name: example.com/quota}]
  containers:
    - name: app
      image: app:1
      resources: {limits: {hugepages-2Mi: 64Mi, memory: 128Mi, nvidia.com/gpu: 1}}
      volumeDevices: [{name: raw, devicePath: /dev/xvda}]
  volumes:
    - name: raw
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {a: b}}
          spec:
            volumeMode: Block
            accessModes: [ReadWriteOncePod]
            volumeAttributesClassName: gold
            resources: {requests: {storage: 1Gi}}
            dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: snap}
    - name: san
      iscsi:
        targetPortal: "10.0.0.5:3260"
        portals: ["10.0.0.6:3260"]
        iqn: "iqn.2001-04.com.example:disk"
        lun: 1
        chapAuthSession: true
        secretRef: {name: chap}
        initiatorName: "iqn.2001-04.com.example:me"
    - name: az
      azureDisk: {diskName: d, kind: Managed, cachingMode: ReadOnly, diskURI: /subscriptions/a/disks/d}
    - {name: ceph, rbd: {monitors: ["10.0.0.1:6789"], image: a, pool: rbd, secretRef: {name: ceph}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: win-agent}
spec:
  minReadySeconds: 5
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}
  selector: {matchLabels: {app: win}}
  template:
    metadata: {labels: {app: win}}
    spec:
      os: {name: windows}
      hostNetwork: true
      dnsPolicy: None
      dnsConfig: {nameservers: [10.0.0.10], searches: [corp.example.com], options: [{name: ndots, value: "2"}]}
      hostAliases: [{ip: 10.1.1.1, hostnames: [dc.corp.example.com]}]
      securityContext:
        windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM', gmsaCredentialSpecName: webapp}
      containers:
        - name: agent
          image: agent:1
          ports: [{containerPort: 9182, hostPort: 9182}]
          volumeMounts: [{name: logs, mountPath: 'C:\logs'}]
      volumes: [{name: logs, hostPath: {path: 'C:\var\log', type: DirectoryOrCreate}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: queue}
spec:
  serviceName: queue
  replicas: 3
  ordinals: {start: 1}
  podManagementPolicy: Parallel
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1, maxUnavailable: 1}}
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec:
      hostname: queue
      containers:
        - name: queue
          image: queue:1
          volumeDevices: [{name: journal, devicePath: /dev/journal}]
          volumeMounts: [{name: data, mountPath: /data}, {name: conf, mountPath: /conf}]
      volumes: [{name: conf, secret: {secretName: queue, defaultMode: 256, items: [{key: a, path: a}]}}]
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data, labels: {app: queue}}
      spec:
        accessModes: [ReadWriteOnce]
        storageClassName: fast
        selector: {matchLabels: {disk: ssd}}
        resources: {requests: {storage: 1Gi}}
    - metadata: {name: journal}
      spec:
        volumeMode: Block
        accessModes: [ReadWriteOnce]
        dataSourceRef: {apiGroup: populator.example.com, kind: Seed, name: seed}
        resources: {requests: {storage: 1Gi}, limits: {storage: 2Gi}}
---
apiVersion: v1
kind: Service
metadata:
  name: edge
  annotations:
    service.kubernetes.io/topology-mode: Auto
    service.beta.kubernetes.io/load-balancer-source-ranges: 10.0.0.0/8
spec:
  type: LoadBalancer
  loadBalancerClass: example.com/lb
  allocateLoadBalancerNodePorts: false
  loadBalancerIP: 192.0.2.4
  externalTrafficPolicy: Local
  healthCheckNodePort: 31999
  internalTrafficPolicy: Local
  trafficDistribution: PreferClose
  ipFamilyPolicy: PreferDualStack
  ipFamilies: [IPv4]
  externalIPs: [192.0.2.9]
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  selector: {app: edge}
  ports:
    - {name: dns, port: 53, protocol: UDP, appProtocol: dns}
    - {name: dns-tcp, port: 53, targetPort: dns, appProtocol: kubernetes.io/h2c}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: queue}
spec:
  maxUnavailable: 25%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: {matchExpressions: [{key: app, operator: In, values: [queue]}]}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: csi}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  volumeMode: Filesystem
  volumeAttributesClassName: gold
  mountOptions: [hard]
  persistentVolumeReclaimPolicy: Delete
  claimRef: {name: a, namespace: b}
  csi:
    driver: efs.csi.aws.com
    volumeHandle: fs-1
    nodeStageSecretRef: {name: a, namespace: b}
    controllerExpandSecretRef: {name: a, namespace: b}
    nodePublishSecretRef: {name: a, namespace: b}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: inject}
webhooks:
  - name: inject.mesh.example.com
    admissionReviewVersions: [v1, v1beta1]
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    matchPolicy: Exact
    timeoutSeconds: 5
    reinvocationPolicy: IfNeeded
    clientConfig: {url: "https://mesh.example.com:8443/inject"}
    objectSelector: {matchLabels: {mesh: "on"}}
    namespaceSelector: {matchExpressions: [{key: system, operator: DoesNotExist}]}
    matchConditions: [{name: not-nodes, expression: '!("system:nodes" in request.userInfo.groups)'}]
    rules:
      - operations: [CREATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [pods, pods/ephemeralcontainers]
        scope: Namespaced
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: images}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    matchPolicy: Equivalent
    objectSelector: {matchLabels: {a: b}}
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        operations: [CREATE]
        resources: [deployments]
        scope: Namespaced
    excludeResourceRules:
      - apiGroups: [apps]
        apiVersions: ["*"]
        operations: ["*"]
        resources: [deployments]
        resourceNames: [coredns]
  matchConditions: [{name: has-spec, expression: has(object.spec)}]
  variables:
    - {name: images, expression: "object.spec.template.spec.containers.map(c, c.image)"}
    - {name: bad, expression: "variables.images.filter(i, !i.startsWith(params.data.registry))"}
  validations:
    - expression: "size(variables.bad) == 0"
      messageExpression: "'bad: ' + variables.bad.join(', ')"
      reason: Forbidden
  auditAnnotations: [{key: count, valueExpression: "string(size(variables.images))"}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: pool}
spec:
  driver: gpu.example.com
  pool: {name: rack/a, generation: 1, resourceSliceCount: 1}
  nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [a]}]}]}
  devices:
    - name: gpu-0
      attributes: {index: {int: 0}, healthy: {bool: true}}
      capacity: {memory: {value: 80Gi}}
