// A Flux repository with two clusters that share one application.
import { bootstrapped, sync } from './gitops';

const apps = (cluster, domain) =>
  sync('apps', `./apps/${cluster}`, `postBuild: {substitute: {DOMAIN: ${domain}, DB_PASSWORD: hunter2hunter2}}`);

export const FLEET = {
  ...bootstrapped('clusters/prod'),
  ...bootstrapped('clusters/staging'),
  'clusters/prod/apps.yaml': apps('prod', 'shop.example'),
  'clusters/staging/apps.yaml': apps('staging', 'test.example'),
  'apps/base/kustomization.yaml': 'namespace: default\nresources:\n  - web.yaml\n  - settings.yaml\n',
  'apps/base/settings.yaml': `apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  host: www.\${DOMAIN}
`,
  'apps/base/web.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: nginx:1.27
          env:
            - name: HOST
              valueFrom:
                configMapKeyRef: {name: settings, key: host}
`,
  'apps/staging/kustomization.yaml': `resources:
  - ../base
patches:
  - patch: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        level: debug
`,
  'apps/prod/kustomization.yaml': `resources:
  - ../base
patches:
  - path: scale.yaml
    target: {kind: Deployment, name: web}
configMapGenerator:
  - name: pages
    namespace: default
    files: [index.html]
`,
  'apps/prod/index.html': 'Welcome\n',
  'apps/prod/scale.yaml': 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: -3\n',
};
