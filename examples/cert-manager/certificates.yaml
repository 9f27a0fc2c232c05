# Three faults: a version that is no longer served, a lifetime in days, and a reference that means an Issuer.
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata:
  name: internal
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1alpha2
kind: Certificate
metadata:
  name: metrics
  namespace: shop
spec:
  secretName: metrics-tls
  keyAlgorithm: ecdsa
  keySize: 256
  dnsNames: [metrics.example.com]
  issuerRef:
    kind: ClusterIssuer
    name: internal
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: shop
  namespace: shop
spec:
  secretName: shop-tls
  duration: 90d
  dnsNames: [shop.example.com]
  issuerRef:
    name: internal
