apiVersion: v1
kind: Service
metadata:
  name: policy
  namespace: shop
spec:
  selector:
    app: policy
  ports:
    - port: 443
      targetPort: 8443
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: policy
  namespace: shop
spec:
  selector:
    matchLabels:
      app: policy
  template:
    metadata:
      labels:
        app: policy
    spec:
      containers:
        - name: server
          image: registry.example.com/policy:1.4.0
          ports:
            - containerPort: 8443
          volumeMounts:
            - name: tls
              mountPath: /etc/tls
      volumes:
        - name: tls
          secret:
            secretName: policy-tls
