import type { ExtensionContext } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';

/** Registers one part of the extension. Its first request starts the server, if no file has yet. */
export type ClientFeature = (context: ExtensionContext, client: LanguageClient) => void;
