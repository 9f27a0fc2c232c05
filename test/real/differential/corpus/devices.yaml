apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu.example.com}
spec:
  selectors: [{cel: {expression: device.driver == "gpu.example.com"}}]
  config: [{opaque: {driver: gpu.example.com, parameters: {sharing: time}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: gpus}
spec:
  devices:
    requests:
      - {name: main, exactly: {deviceClassName: gpu.example.com, allocationMode: ExactCount, count: 2}}
      - {name: spare, firstAvailable: [{name: large, deviceClassName: large}, {name: small, deviceClassName: small, allocationMode: All}]}
    constraints: [{requests: [main, spare/large], matchAttribute: example.com/numa}]
    config: [{requests: [main], opaque: {driver: gpu.example.com, parameters: {sharing: none}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: one-gpu}
spec:
  metadata: {labels: {kind: gpu}}
  spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-1-gpus}
spec:
  driver: gpu.example.com
  nodeName: node-1
  pool: {name: node-1, generation: 1, resourceSliceCount: 1}
  devices:
    - {name: gpu-0, attributes: {model: {string: large}, driver: {version: 1.2.3}}, capacity: {memory: {value: 16Gi}}}
