// Small repositories in which Flux or Argo CD deploys the folder "wiki".
export function object(type, name, body = '', metadata = '', namespace = 'docs') {
  const [apiVersion, kind] = type.split(' ');
  return `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n  namespace: ${namespace}\n${metadata && `  ${metadata}\n`}${body && `${body}\n`}`;
}

export const listing = (...names) => `resources:\n${names.map((name) => `  - ${name}\n`).join('')}`;

export const claim = (name, metadata = '', more = '') =>
  object(
    'v1 PersistentVolumeClaim',
    name,
    `spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}${more && `, ${more}`}}`,
    metadata,
  );

export const user = (claimName) =>
  object(
    'v1 Pod',
    'wiki',
    `spec: {containers: [{name: a, image: a}], volumes: [{name: v, persistentVolumeClaim: {claimName: ${claimName}}}]}`,
  );

export const release = (name, more = '') =>
  object(
    'helm.toolkit.fluxcd.io/v2 HelmRelease',
    name,
    `spec:\n${more && `  ${more}\n`}  chart: {spec: {chart: phpbb, sourceRef: {kind: HelmRepository, name: charts}}}`,
  );

export const unit = (name, options = 'prune: true', path = name) =>
  object(
    'kustomize.toolkit.fluxcd.io/v1 Kustomization',
    name,
    `spec: {path: ./${path}, sourceRef: {kind: GitRepository, name: flux-system}, ${options}}`,
    '',
    'flux-system',
  );

export const flux = (files, options?) => ({
  'cluster/sync.yaml': unit('flux-system', 'prune: true', 'cluster'),
  'cluster/wiki.yaml': unit('wiki', options),
  ...files,
});

export const application = (name, path, automated = '{prune: true}', metadata = '') =>
  object(
    'argoproj.io/v1alpha1 Application',
    name,
    `spec:\n  project: default\n  source: {repoURL: https://git.example.com/fleet.git, path: ${path}}\n  destination: {name: in-cluster}\n  syncPolicy: {automated: ${automated}}`,
    metadata,
    'argocd',
  );

export const argo = (files, automated?) => ({
  'root.yaml': application('apps', 'apps'),
  'apps/wiki.yaml': application('wiki', 'wiki', automated),
  ...files,
});
