import { languages, window, type TextDocument } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';

const LANGUAGES = ['yaml', 'ansible', 'helm', 'ansible-inventory'];

/** Other extensions reassign language ids, and some of our files have none, so these are matched by path. */
const PATTERNS = [
  '**/*.{yaml,yml,YAML,YML,json,ini,ign,kubeconfig}',
  '**/{group_vars,host_vars,inventory,inventories}/**',
  '**/{hosts,inventory,kubeconfig,kubeconfig.*,kubeconfig-*,admin.conf,Kustomization}',
  '**/.kube/config',
  '**/templates/**/*.{tpl,j2}',
];

export const documentSelector = [
  ...LANGUAGES.flatMap((language) => ['file', 'untitled'].map((scheme) => ({ language, scheme }))),
  ...PATTERNS.map((pattern) => ({ pattern, scheme: 'file' })),
];

/** Of the active editor, if it shows one of our files. */
export function activeUri(client: LanguageClient): string | undefined {
  const document = window.activeTextEditor?.document;
  if (!document || languages.match(documentSelector, document) === 0) return undefined;
  return client.code2ProtocolConverter.asUri(document.uri);
}

/** JSON may hold a manifest, but nearly always does not. */
export function needsServer(document: TextDocument): boolean {
  return (
    languages.match(documentSelector, document) > 0 &&
    (!document.fileName.endsWith('.json') || document.getText().includes('"apiVersion"'))
  );
}
