import type { DocumentSelector } from 'vscode-languageclient/node';

const LANGUAGES = ['yaml', 'ansible', 'helm'];

/** Other extensions reassign language ids, and some of our files have none, so these are matched by path. */
const PATTERNS = [
  '**/*.{yaml,yml,YAML,YML,json,ini,ign,kubeconfig}',
  '**/{group_vars,host_vars,inventory,inventories}/**',
  '**/{hosts,inventory,kubeconfig,kubeconfig.*,kubeconfig-*,admin.conf,Kustomization}',
  '**/.kube/config',
  '**/templates/**/*.tpl',
];

export const documentSelector: DocumentSelector = [
  ...LANGUAGES.flatMap((language) => ['file', 'untitled'].map((scheme) => ({ language, scheme }))),
  ...PATTERNS.map((pattern) => ({ pattern, scheme: 'file' })),
];
