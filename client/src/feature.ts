import type { Event, ExtensionContext } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';

/** Registers one part of the extension. Its first request starts the server, if no file has yet. `onIdle` fires when its answers may have changed. */
export type ClientFeature = (context: ExtensionContext, client: LanguageClient, onIdle: Event<void>) => void;
