import { dedent } from '../../util/dedent';

/** A small chart of the repository, and a HelmRelease with these values. */
export function releaseExample(values: string, files: Record<string, string> = {}): Record<string, string> {
  const release = dedent(`
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: { name: shop, namespace: shop }
    spec:
      interval: 5m
      chart:
        spec:
          chart: ./charts/shop
          sourceRef: { kind: GitRepository, name: flux-system }
      values:`);
  return {
    'release.yaml': `${release.trimEnd()}\n${dedent(values).replace(/^(?=.)/gm, '    ')}`,
    'charts/shop/Chart.yaml': `
      apiVersion: v2
      name: shop
      version: 1.0.0`,
    'charts/shop/values.yaml': `
      service:
        type: ClusterIP
        port: 80`,
    'charts/shop/templates/service.yaml': `
      apiVersion: v1
      kind: Service
      metadata:
        name: {{ .Release.Name }}
      spec:
        type: {{ .Values.service.type }}
        ports:
          - port: {{ .Values.service.port }}`,
    ...files,
  };
}
