// Hover, completion, definition, references and CodeLens, answered by the assistants.
import { CodeLensRefreshRequest, CompletionItemKind, InsertTextMode, MarkupKind, type CodeLens, type CompletionItem } from 'vscode-languageserver/node';
import { assistants } from '../assist';
import type { Completion, Lens } from '../assist/assistant';
import { redactKeyMaterial } from '../text/redactor';
import type { Feature } from './server';
import type { Session } from './session';
import { pathOfUri } from './uris';

const COMPLETION_KINDS = {
  field: CompletionItemKind.Property,
  value: CompletionItemKind.EnumMember,
  reference: CompletionItemKind.Reference,
  variable: CompletionItemKind.Variable,
};

export const assistance: Feature = (session) => {
  const { connection, places, workspace } = session;
  connection.onHover((params) => {
    if (session.settings.hover?.enabled === false) return null;
    const hovers = assistants.flatMap((assistant) => assistant.hover?.(places.cursor(params)) ?? []);
    return hovers[0] ? { range: places.range(hovers[0].at), contents: markdown(hovers.map((hover) => hover.markdown).join('\n\n---\n\n')) } : null;
  });
  connection.onCompletion((params) => {
    if (session.settings.completion?.enabled === false) return null;
    return assistants.flatMap((assistant) => assistant.complete?.(places.cursor(params)) ?? []).map((completion) => toItem(session, completion));
  });
  connection.onDefinition((params) => assistants.flatMap((assistant) => assistant.definition?.(places.cursor(params)) ?? []).map((range) => places.location(range)));
  connection.onReferences((params) => assistants.flatMap((assistant) => assistant.references?.(places.cursor(params)) ?? []).map((range) => places.location(range)));
  connection.onCodeLens(({ textDocument }) => {
    if (session.settings.codeLens?.enabled === false) return null;
    return assistants.flatMap((assistant) => assistant.lenses?.(workspace.db, pathOfUri(textDocument.uri)) ?? []).map((lens) => toCodeLens(session, lens));
  });
  if (session.client.capabilities.workspace?.codeLens?.refreshSupport) session.events.on('idle', () => void connection.sendRequest(CodeLensRefreshRequest.type).catch(() => {}));
  return { hoverProvider: true, completionProvider: {}, definitionProvider: true, referencesProvider: true, codeLensProvider: {} };
};

function markdown(value: string) {
  return { kind: MarkupKind.Markdown, value: redactKeyMaterial(value) };
}

function toItem({ places }: Session, completion: Completion): CompletionItem {
  const { label, kind, replaces, text = label, detail, rank = 0 } = completion;
  return {
    label,
    detail,
    kind: COMPLETION_KINDS[kind],
    sortText: `${rank} ${label}`,
    documentation: completion.markdown === undefined ? undefined : markdown(completion.markdown),
    // Only some editors would indent further lines themselves.
    insertTextMode: InsertTextMode.asIs,
    textEdit: { range: places.range(replaces), newText: text },
  };
}

function toCodeLens({ places, options }: Session, { at, title, target }: Lens): CodeLens {
  const isLink = target !== undefined && options.isKubeproofClient === true;
  return { range: places.range(at), command: { title, command: isLink ? 'kubeproof.reveal' : '', arguments: isLink ? [places.location(target)] : [] } };
}
