# Objects of removed API versions whose fields changed.
apiVersion: extensions/v1beta1
kind: Deployment
metadata: {name: old-deployment}
spec:
  replicas: 2
  rollbackTo: {revision: 1}
  template:
    metadata:
      labels: {app: web, version: "1"}
    spec:
      containers: [{name: web, image: "web:1"}]
---
apiVersion: extensions/v1beta1
kind: DaemonSet
metadata: {name: old-daemons}
spec:
  templateGeneration: 3
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers: [{name: agent, image: "agent:1"}]
---
apiVersion: apps/v1beta1
kind: StatefulSet
metadata: {name: old-members}
spec:
  serviceName: members
  template:
    metadata:
      labels: {app: member}
    spec:
      containers: [{name: member, image: "member:1"}]
---
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: old-ingress}
spec:
  backend: {serviceName: fallback, servicePort: 80}
  rules:
    - host: shop.example.com
      http:
        paths:
          - backend: &shop
              servicePort: http # named
              serviceName: shop
            path: /
          - backend: *shop
          - {path: /static, pathType: Prefix, backend: {resource: {apiGroup: storage.example.com, kind: Bucket, name: assets}}}
---
{"apiVersion": "networking.k8s.io/v1beta1", "kind": "Ingress", "metadata": {"name": "old-json"},
 "spec": {"rules": [{"http": {"paths": [{"path": "/", "backend": {"serviceName": "shop", "servicePort": 80}}]}}]}}
---
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata: {name: old-metrics}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 5
  metrics:
    - type: Resource
      resource:
        name: cpu
        targetAverageUtilization: 60
    - type: ContainerResource
      containerResource: {name: memory, container: web, targetAverageValue: 200Mi}
    - type: Pods
      pods:
        metricName: packets
        targetAverageValue: 1k
        selector:
          matchLabels: {direction: in}
    - type: Object
      object:
        target:
          apiVersion: networking.k8s.io/v1
          kind: Ingress
          name: shop
        metricName: requests
        targetValue: 2k
    - type: External
      external:
        metricName: backlog
        metricSelector: {matchLabels: {queue: orders}}
        targetAverageValue: 30
status:
  currentMetrics: [{type: Resource, resource: {name: cpu, currentAverageValue: 1m}}]
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata: {name: old-budget}
spec:
  minAvailable: 1
  selector: {}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingWebhookConfiguration
metadata: {name: old-hooks}
webhooks:
  - name: defaults.example.com
    clientConfig: {url: "https://hooks.example.com/defaults"}
---
apiVersion: discovery.k8s.io/v1beta1
kind: EndpointSlice
metadata: {name: old-slice}
addressType: IPv4
endpoints:
  - addresses: [192.0.2.4]
    topology:
      kubernetes.io/hostname: node-1
      topology.kubernetes.io/zone: north
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta1
kind: PriorityLevelConfiguration
metadata: {name: old-level}
spec:
  type: Limited
  limited:
    assuredConcurrencyShares: 10
    limitResponse: {type: Reject}
---
apiVersion: authorization.k8s.io/v1beta1
kind: SubjectAccessReview
metadata: {}
spec:
  group: [readers]
  nonResourceAttributes: {path: /healthz, verb: get}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: kites.old.example.com}
spec:
  group: old.example.com
  version: v1
  names: {kind: Kite, plural: kites}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: rafts.old.example.com}
spec:
  group: old.example.com
  scope: Cluster
  names: {kind: Raft, plural: rafts}
  version: v2
  versions:
    - {name: v2, served: true, storage: true}
    - {name: v1, served: true, storage: false}
  subresources:
    status: {}
  additionalPrinterColumns:
    - name: Logs
      type: integer
      JSONPath: .spec.logs
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
  conversion:
    strategy: Webhook
    webhookClientConfig:
      url: https://hooks.example.com/convert
  validation:
    openAPIV3Schema:
      properties:
        metadata: {description: The usual.}
        spec:
          required: [logs]
          properties:
            logs:
              description: |
                How many logs
                are tied together.
              type: integer
            crew: {type: array}
            share:
              anyOf: [{type: string}, {type: integer}]
            extras: {type: object}
            anything: {}
