apiVersion: v1
kind: Namespace
metadata: {name: billing}
spec: {finalizers: [kubernetes]}
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
spec:
  podCIDR: 10.244.1.0/24
  podCIDRs: [10.244.1.0/24, "2001:db8:2::/64"]
  taints: [{key: dedicated, value: shop, effect: NoSchedule}]
status:
  capacity: {cpu: 4, pods: 110}
  addresses: [{type: InternalIP, address: 192.0.2.1}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {app.ini: "level = info", retries: "3"}
binaryData: {logo.png: aGVsbG8=}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
type: kubernetes.io/basic-auth
data: {username: YWRtaW4=}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: old-registry}
type: kubernetes.io/dockercfg
data: {.dockercfg: e30=}
---
apiVersion: v1
kind: Secret
metadata: {name: filled-in-later}
type: kubernetes.io/tls
data: {tls.crt: "", tls.key: ""}
---
apiVersion: v1
kind: Secret
metadata: {name: deploy-key}
type: kubernetes.io/ssh-auth
stringData: {ssh-privatekey: placeholder}
---
apiVersion: v1
kind: Secret
metadata: {name: robot, annotations: {kubernetes.io/service-account.name: robot}}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: robot}
secrets: [{name: robot}]
imagePullSecrets: [{name: registry}]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: objects}
spec: {hard: {requests.cpu: 10, services: 5, count/jobs.batch: 20, requests.example.com/gpu: 2}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: scoped}
spec:
  hard: {pods: 10, limits.memory: 8Gi}
  scopes: [NotTerminating, NotBestEffort]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}, {scopeName: NotTerminating, operator: Exists}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: sizes}
spec:
  limits:
    - type: Container
      min: {cpu: 100m}
      defaultRequest: {cpu: 200m, example.com/gpu: 1}
      default: {cpu: 500m, example.com/gpu: 1}
      max: {cpu: 2}
      maxLimitRequestRatio: {cpu: 4}
    - {type: Pod, max: {memory: 4Gi}}
    - {type: PersistentVolumeClaim, min: {storage: 1Gi}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000000
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
overhead: {podFixed: {cpu: 250m}}
scheduling: {nodeSelector: {sandbox: "true"}, tolerations: [{key: sandbox, operator: Exists}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader}
spec: {holderIdentity: web-0, leaseDurationSeconds: 15, renewTime: "2025-01-31T10:00:00.000000Z"}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: developer}
spec:
  signerName: example.com/people
  expirationSeconds: 86400
  usages: [client auth, digital signature]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlITk1IWUNBUUF3RkRFU01CQUdBMVVFQXd3SlpHVjJaV3h2Y0dWeU1Ga3dFd1lIS29aSXpqMENBUVlJS29aSQp6ajBEQVFjRFFnQUVtSSsvN01KYk9COWY0MHIvNjVLSUpER0prem15VXE0dlBjSDA5cFVSZG11VW9QaXUvczVCClk5Z2dzb2lGV3FTMVFMR21lUmxENU4rQVpCUEJRTWNCQjZBQU1Bb0dDQ3FHU000OUJBTUNBMGNBTUVRQ0lGd20KY0FHaFNLZThxMW82RnVnNllOZXN4d0lsMzFQZVVxWm55R2FWRHZ5ZUFpQUpMYks3Ym5kc1J1QjluR1A0c21DWQpQamlpcjhJMzFvUHBuOGhBWHRUdUFRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
---
apiVersion: v1
kind: Event
metadata: {name: web.1, namespace: shop}
involvedObject: {kind: Pod, name: web, namespace: shop}
firstTimestamp: "2025-01-31T10:00:00Z"
reason: Started
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: web.2, namespace: shop}
eventTime: "2025-01-31T10:00:00.000000Z"
regarding: {kind: Pod, name: web, namespace: shop}
series: {count: 2, lastObservedTime: "2025-01-31T10:05:00.000000Z"}
type: Normal
action: Start
reason: Started
reportingController: example.com/operator
reportingInstance: operator-0
---
apiVersion: v1
kind: Namespace
metadata: {name: guarded, labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/warn-version: v1.29}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: defaults}
spec: {limits: [{type: Container, max: {memory: 1Gi, hugepages-2Mi: 2Mi}, min: {memory: 64Mi}}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: best-effort}
spec: {hard: {pods: 10, count/pods: 10}, scopes: [BestEffort]}
