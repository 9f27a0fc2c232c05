// Releases of a small chart, for the tests of Helm values.
import { chartStore } from '../../server/src/deploy/helm/store';
import { dedent } from './workspace';

const indented = (text, width) => dedent(text).replace(/^(?=.)/gm, ' '.repeat(width));

export const SHOP = {
  'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.2.0\n',
  'values.yaml': dedent(`
    # -- How many pods run.
    replicaCount: 1
    debug: false
    image:
      repository: shop
      pullPolicy: IfNotPresent
    podLabels:
      tier: web
    args: []
    envFrom: []
    resources: {}
    service:
      type: ClusterIP
  `),
  'templates/shop.yaml': dedent(`
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: {{ .Release.Name }}
    spec:
      replicas: {{ .Values.replicaCount }}
      selector:
        matchLabels: { app: shop }
      template:
        metadata:
          labels:
            app: shop
            {{- toYaml .Values.podLabels | nindent 8 }}
        spec:
          containers:
            - name: shop
              image: {{ .Values.image.repository }}:{{ .Values.image.tag | default "1.0" }}
              imagePullPolicy: {{ .Values.image.pullPolicy }}
              envFrom: {{ toJson .Values.envFrom }}
              resources: {{ toJson .Values.resources }}
              args:
                - --tier={{ .Values.podLabels.tier }}
                {{- if .Values.debug }}
                - --debug
                {{- end }}
                {{- range .Values.args }}
                - {{ . }}
                {{- end }}
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: {{ .Release.Name }}-web
    spec:
      type: {{ .Values.service.type }}
      selector: { app: shop }
      ports: [{ port: 80 }]
  `),
};

export const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

/** For `prepare`: any pin finds this chart. */
export const withChart =
  (files = {}) =>
  (db) =>
    db.set(chartStore, { find: () => '/charts/shop.tgz', read: () => new Map(Object.entries({ ...SHOP, ...files })) });

export const helmRelease = (values, rest = '', version = '1.x') =>
  dedent(`
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: { name: shop, namespace: shop }
    spec:
      interval: 5m
      chart:
        spec:
          chart: shop
          version: ${version}
          sourceRef: { kind: HelmRepository, name: charts }
  `) + `${indented(rest, 2).replace(/(?<=.)$/, '\n')}  values:\n${indented(values, 4).trimEnd()}\n`;

export const application = (helm) =>
  dedent(`
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: { name: shop, namespace: argocd }
    spec:
      project: default
      destination: { name: in-cluster, namespace: shop }
      source:
        repoURL: https://charts.example.com
        chart: shop
        targetRevision: 1.2.0
        helm:
  `) + `${indented(helm, 6).trimEnd()}\n`;

export const syncOf = (path) => ({
  'cluster/sync.yaml': `
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: { name: apps, namespace: flux-system }
    spec:
      interval: 5m
      prune: true
      path: ${path}
      sourceRef: { kind: GitRepository, name: flux-system }`,
});

/** Unlike the catalog's, it has the field `own` and no `jobLabel`. */
export const POD_MONITOR_CRD = dedent(`
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: { name: podmonitors.monitoring.coreos.com }
  spec:
    group: monitoring.coreos.com
    scope: Namespaced
    names: { kind: PodMonitor, plural: podmonitors }
    versions:
      - name: v1
        served: true
        storage: true
        schema: { openAPIV3Schema: { type: object, properties: { spec: { type: object, properties: { own: { type: string } } } } } }`);

export const POD_MONITOR =
  'apiVersion: monitoring.coreos.com/v1\nkind: PodMonitor\nmetadata: { name: a, namespace: shop }\nspec: { own: a, jobLabel: b }\n';
