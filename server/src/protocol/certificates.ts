import type { TextDocumentPositionParams, WorkspaceEdit } from 'vscode-languageserver/node';

/** Takes a `ReplaceBundleParams`, gives a `ReplaceBundleResult`. */
export const REPLACE_BUNDLE = 'kubeproof/replaceCaBundle';
/** The client's command, which asks for a file and sends that request. */
export const REPLACE_BUNDLE_COMMAND = 'kubeproof.replaceCaBundle';
/** Several times the bundle of all public roots. */
export const LARGEST_PEM_FILE = 2 ** 20;

export interface ReplaceBundleParams extends TextDocumentPositionParams {
  /** The picked file in base64. The client reads it, as the server reads nothing outside the workspace. */
  readonly contents: string;
}

export type ReplaceBundleResult =
  | { readonly refusal: string }
  /** With an `objection`, the served certificate would not verify, and the user should be asked first. */
  | { readonly edit: WorkspaceEdit; readonly summary: string; readonly objection?: string | undefined };
