apiVersion: apps/v1
kind: Deployment
metadata:
  name: newsletter
spec:
  replica: 2
  selector:
    matchLabels:
      app: newsletter
  template:
    metadata:
      labels:
        app: newsletter
    spec:
      containers:
        - name: newsletter
          image: registry.example.com/newsletter:2.0.1
          env:
            - name: SEND_DIGESTS
              value: yes
          ports:
            - name: prometheus-metrics
              containerPort: 9090
