// Parts of the examples of the rules for Flux and Argo CD.

/** A Flux Kustomization with further lines of its `spec`. */
export const fluxKustomization = (name: string, ...lines: string[]): string =>
  [
    'apiVersion: kustomize.toolkit.fluxcd.io/v1',
    'kind: Kustomization',
    `metadata: {name: ${name}, namespace: flux-system}`,
    'spec:',
    ...['interval: 10m', 'prune: true', 'sourceRef: {kind: GitRepository, name: flux-system}', ...lines].map(
      (line) => `  ${line}`,
    ),
    '',
  ].join('\n');

/** An Application with further lines of its `spec`. */
export const application = (metadata: string, ...lines: string[]): string =>
  [
    'apiVersion: argoproj.io/v1alpha1',
    'kind: Application',
    `metadata: {${metadata}}`,
    'spec:',
    ...['source: {repoURL: "https://git.example/shop.git", path: apps/web}', ...lines].map((line) => `  ${line}`),
    '',
  ].join('\n');

export const configMap = (metadata: string, data = 'mode: fast'): string =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {${metadata}}\ndata:\n  ${data}\n`;
