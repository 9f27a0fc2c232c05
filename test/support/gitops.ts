// Flux and Argo CD objects, in one line of fields each.
import { object } from './objects';

const SOURCE = 'sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}';
export const REPOSITORY = 'https://git.example/shop/deploy.git';

/** A Flux Kustomization in flux-system, unless its name gives a namespace. */
export const sync = (name, path, more = '', source = SOURCE) =>
  object(
    'kustomize.toolkit.fluxcd.io/v1',
    'Kustomization',
    name.includes('/') ? name : `flux-system/${name}`,
    `spec: {interval: 1h, prune: true, ${source}, path: ${path}${more && `, ${more}`}}`,
  );

export const source = (kind, name, spec = 'url: "https://git.example/other.git"') =>
  object('source.toolkit.fluxcd.io/v1', kind, name, `spec: {interval: 1h, ${spec}}`);

export const release = (name, spec) =>
  object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, `spec: {interval: 1h, ${spec}}`);

export const namespace = (name) => object('v1', 'Namespace', name);

/** What `flux bootstrap` commits. */
export const bootstrapped = (folder) => ({
  [`${folder}/flux-system/kustomization.yaml`]: 'resources: [sync.yaml]\n',
  [`${folder}/flux-system/sync.yaml`]: `${source('GitRepository', 'flux-system/flux-system', `url: "${REPOSITORY}"`)}---\n${sync('flux-system', `./${folder}`)}`,
});

const applicationSpec = (
  path,
  { project = 'default', to = 'name: in-cluster, namespace: shop', source = '', more = '', url = REPOSITORY },
) =>
  `{project: ${project}, destination: {${to}}, source: {repoURL: "${url}", path: ${path}${source && `, ${source}`}}${more && `, ${more}`}}`;

export const app = (name, path, options = {}) =>
  object(
    'argoproj.io/v1alpha1',
    'Application',
    name.includes('/') ? name : `argocd/${name}`,
    `spec: ${applicationSpec(path, options)}`,
  );

export const appSet = (generators, name, path, { set = '', ...options }: Record<string, string> = {}) =>
  object(
    'argoproj.io/v1alpha1',
    'ApplicationSet',
    'argocd/set',
    `spec: {${set && `${set}, `}generators: [${generators}], template: {metadata: {name: ${name}}, spec: ${applicationSpec(path, options)}}}`,
  );
