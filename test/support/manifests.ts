// Small valid manifests to start from.
export const configMap = (name, ...dataLines) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n${dataLines.map((line) => `  ${line}\n`).join('')}`;

export const service = (name, portLines = ['port: 80']) =>
  `apiVersion: v1\nkind: Service\nmetadata:\n  name: ${name}\nspec:\n  selector:\n    app: ${name}\n  ports:\n    - ${portLines.join('\n      ')}\n`;

export const deployment = (name, ...containerLines) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  replicas: 2
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
      containers:
        - name: main
          image: registry.example.com/${name}:1.0
          ports:
            - name: http
              containerPort: 8080
${containerLines.map((line) => `          ${line}\n`).join('')}`;
