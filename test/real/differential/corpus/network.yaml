apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  externalIPs: [192.0.2.10]
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  ports:
    - {name: http, port: 80, targetPort: http, appProtocol: kubernetes.io/h2c}
    - {name: dns, port: 53, targetPort: 5353, protocol: UDP}
---
apiVersion: v1
kind: Service
metadata: {name: edge, annotations: {service.kubernetes.io/topology-mode: Auto}}
spec:
  type: LoadBalancer
  loadBalancerClass: example.com/metal
  loadBalancerSourceRanges: [198.51.100.0/24]
  externalTrafficPolicy: Local
  healthCheckNodePort: 30999
  ipFamilyPolicy: SingleStack
  ipFamilies: [IPv4]
  ports: [{name: https, port: 443, nodePort: 30443}, {name: http, port: 80, nodePort: 30080}]
---
apiVersion: v1
kind: Service
metadata: {name: pinned}
spec: {type: NodePort, clusterIP: 10.96.0.50, clusterIPs: [10.96.0.50], ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: db}
spec: {clusterIP: None, selector: {app: db}}
---
apiVersion: v1
kind: Service
metadata: {name: mail}
spec: {type: ExternalName, externalName: mail.example.com}
---
apiVersion: v1
kind: Endpoints
metadata: {name: legacy-db}
subsets:
  - addresses: [{ip: 192.0.2.20, hostname: db-0, nodeName: node-1}]
    notReadyAddresses: [{ip: 192.0.2.21}]
    ports: [{name: sql, port: 5432}, {name: metrics, port: 9187, appProtocol: http}]
  - addresses: [{ip: 192.0.2.22}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: legacy-db-1}
addressType: IPv4
endpoints: [{addresses: [192.0.2.20], hostname: db-0, nodeName: node-1, hints: {forZones: [{name: a}]}}]
ports: [{name: sql, port: 5432}, {name: metrics, port: 9187, protocol: TCP}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: by-name}
addressType: FQDN
endpoints: [{addresses: [db.example.com]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: six}
addressType: IPv6
endpoints: [{addresses: ["2001:db8::20"]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop, annotations: {kubernetes.io/ingress.class: nginx}}
spec:
  ingressClassName: nginx
  tls: [{hosts: [shop.example.com], secretName: shop-tls}]
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /api, pathType: Prefix, backend: {service: {name: api, port: {number: 80}}}}
          - {path: /static, pathType: ImplementationSpecific, backend: {resource: {apiGroup: example.com, kind: Bucket, name: static}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: fallback}
spec: {defaultBackend: {service: {name: web, port: {name: http}}}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: nginx}
spec:
  controller: example.com/ingress
  parameters: {apiGroup: example.com, kind: Parameters, name: edge, scope: Namespace, namespace: edge}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: db}
spec:
  podSelector: {matchLabels: {app: db}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{podSelector: {matchLabels: {app: web}}, namespaceSelector: {}}]
      ports: [{port: sql, protocol: TCP}]
  egress:
    - to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
      ports: [{port: 8000, endPort: 8100}]
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: more}
spec: {cidrs: [10.200.0.0/16, "2001:db8:1::/112"]}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.99}
spec: {parentRef: {group: example.com, resource: gateways, namespace: edge, name: edge}}
---
apiVersion: v1
kind: Service
metadata: {name: annotated, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "198.51.100.0/24, 203.0.113.0/24"}}
spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 53, protocol: UDP}]}
---
apiVersion: v1
kind: Service
metadata: {name: external-db}
spec: {clusterIP: None, ipFamilyPolicy: PreferDualStack, ipFamilies: [IPv4, IPv6], ports: [{port: 5432}]}
---
apiVersion: v1
kind: Service
metadata: {name: alias}
spec: {type: ExternalName, externalName: web.example.com., selector: {app: web}, ports: [{port: 80}]}
