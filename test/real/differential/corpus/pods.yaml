apiVersion: v1
kind: Pod
metadata:
  name: ports-and-probes
  namespace: shop
  labels: {app.kubernetes.io/name: web, tier: front}
  annotations: {example.com/owner: shop team, controller.kubernetes.io/pod-deletion-cost: "10"}
  finalizers: [example.com/cleanup]
  ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: 6f1c0c5e-0000-4000-8000-000000000001, controller: true}
    - {apiVersion: v1, kind: ConfigMap, name: web, uid: 6f1c0c5e-0000-4000-8000-000000000002, controller: false}
spec:
  terminationGracePeriodSeconds: 45
  containers:
    - name: web
      image: registry.example.com/web:1.2
      imagePullPolicy: IfNotPresent
      ports:
        - {name: http, containerPort: 8080, hostPort: 80, protocol: TCP}
        - {name: metrics, containerPort: 9090, hostPort: 9090, hostIP: 192.0.2.1}
      livenessProbe:
        httpGet: {path: /healthz, port: http, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}
        periodSeconds: 10
        terminationGracePeriodSeconds: 5
      readinessProbe: {tcpSocket: {port: 8080}, successThreshold: 2}
      startupProbe: {grpc: {port: 9000}, failureThreshold: 30}
      lifecycle:
        postStart: {exec: {command: [warm-up]}}
        preStop: {sleep: {seconds: 10}}
---
apiVersion: v1
kind: Pod
metadata: {name: environment}
spec:
  containers:
    - name: app
      image: app
      env:
        - {name: MODE, value: fast}
        - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
        - {name: TIER, valueFrom: {fieldRef: {fieldPath: "metadata.labels['tier']"}}}
        - {name: CORES, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
        - {name: HEAP, valueFrom: {resourceFieldRef: {resource: requests.memory, divisor: 1Mi}}}
        - {name: LEVEL, valueFrom: {configMapKeyRef: {name: app, key: log.level}}}
        - {name: LOGIN, valueFrom: {secretKeyRef: {name: app, key: login}}}
      envFrom:
        - {prefix: APP_, configMapRef: {name: app}}
        - {secretRef: {name: app}}
---
apiVersion: v1
kind: Pod
metadata: {name: amounts}
spec:
  restartPolicy: OnFailure
  resourceClaims:
    - {name: gpu, resourceClaimTemplateName: one-gpu}
    - {name: nic, resourceClaimName: shared-nic}
  containers:
    - name: train
      image: train
      resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: memory, restartPolicy: RestartContainer}]
      resources:
        requests: {cpu: 500m, memory: 1Gi, ephemeral-storage: 1Gi, example.com/gpu: 1, hugepages-2Mi: 64Mi}
        limits: {cpu: 2, memory: 2Gi, example.com/gpu: 1, hugepages-2Mi: 64Mi}
        claims: [{name: gpu, request: first}, {name: nic}]
---
apiVersion: v1
kind: Pod
metadata: {name: shared-budget}
spec:
  resources:
    requests: {cpu: 1, memory: 1Gi}
    limits: {cpu: 2, memory: 2Gi}
  initContainers:
    - {name: proxy, image: proxy, restartPolicy: Always, resources: {requests: {cpu: 200m}}, readinessProbe: {tcpSocket: {port: 15000}}}
    - {name: migrate, image: app, resources: {requests: {cpu: 700m}}}
  containers:
    - {name: app, image: app, resources: {requests: {cpu: 500m}, limits: {cpu: 1, memory: 512Mi}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: hardened
  annotations: {container.apparmor.security.beta.kubernetes.io/helper: runtime/default}
spec:
  os: {name: linux}
  hostUsers: false
  shareProcessNamespace: true
  securityContext:
    runAsUser: 1000
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    seccompProfile: {type: RuntimeDefault}
    sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel.shm_rmid_forced, value: "1"}]
  containers:
    - name: app
      image: app
      securityContext:
        allowPrivilegeEscalation: false
        procMount: Unmasked
        runAsGroup: 1000
        capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
        seccompProfile: {type: Localhost, localhostProfile: profiles/app.json}
        appArmorProfile: {type: Localhost, localhostProfile: app}
    - {name: helper, image: helper}
---
apiVersion: v1
kind: Pod
metadata: {name: windows-agent}
spec:
  os: {name: windows}
  hostNetwork: true
  securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}}
  containers:
    - {name: agent, image: agent, securityContext: {windowsOptions: {hostProcess: true, gmsaCredentialSpecName: agent}}}
---
apiVersion: v1
kind: Pod
metadata: {name: on-the-host}
spec:
  hostNetwork: true
  hostPID: true
  hostIPC: true
  nodeName: node-1
  hostname: probe
  subdomain: tools
  serviceAccountName: probe
  activeDeadlineSeconds: 600
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53, 192.0.2.54, "2001:db8::53"], searches: [shop.svc.cluster.local], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 192.0.2.7, hostnames: [db.example.com]}]
  imagePullSecrets: [{name: registry}]
  containers:
    - name: probe
      image: probe
      ports: [{containerPort: 9100, hostPort: 9100}, {containerPort: 9101}]
      securityContext: {privileged: true}
      volumeMounts: [{name: root, mountPath: /host, mountPropagation: Bidirectional}]
  volumes: [{name: root, hostPath: {path: /var/lib, type: Directory}}]
---
apiVersion: v1
kind: Pod
metadata: {name: placed, labels: {app: web, release: blue}}
spec:
  nodeSelector: {kubernetes.io/os: linux}
  schedulingGates: [{name: example.com/quota}]
  readinessGates: [{conditionType: example.com/ready}]
  tolerations:
    - {key: dedicated, operator: Equal, value: shop, effect: NoSchedule}
    - {operator: Exists, effect: NoExecute, tolerationSeconds: 60}
  topologySpreadConstraints:
    - {maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, matchLabelKeys: [release]}
    - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: cores, operator: Gt, values: ["4"]}]
            matchFields: [{key: metadata.name, operator: NotIn, values: [node-9]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 10, preference: {matchExpressions: [{key: ssd, operator: Exists}, {key: rack, operator: In, values: [r1]}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: zone
          namespaces: [shop]
          matchLabelKeys: [release]
          mismatchLabelKeys: [tenant]
          labelSelector: {matchExpressions: [{key: app, operator: In, values: [cache]}]}
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}}
  containers: [{name: web, image: web}]
---
apiVersion: v1
kind: PodTemplate
metadata: {name: worker}
template:
  metadata: {labels: {app: worker}}
  spec:
    containers: [{name: worker, image: worker}]
---
apiVersion: v1
kind: Pod
metadata: {name: capped, annotations: {container.apparmor.security.beta.kubernetes.io/app: localhost/app}}
spec:
  restartPolicy: Never
  resources: {limits: {cpu: 1, memory: 1Gi}}
  securityContext: {appArmorProfile: {type: Localhost, localhostProfile: app}}
  initContainers:
    - {name: setup, image: setup, ports: [{containerPort: 80, hostPort: 80}], resources: {limits: {cpu: 500m}}}
  containers:
    - {name: app, image: app, ports: [{containerPort: 80, hostPort: 80}], resources: {limits: {memory: 512Mi}}}
    - {name: logs, image: logs, ports: [{containerPort: 80, hostPort: 81}], lifecycle: {preStop: {httpGet: {port: 80}}, postStart: {tcpSocket: {port: 80}}}}
