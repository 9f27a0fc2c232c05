// Hover, completion, definition, references and CodeLens, answered by the assistants.
import {
  CodeLensRefreshRequest,
  CompletionItemKind,
  InsertTextMode,
  MarkupKind,
  type CodeLens,
  type CompletionItem,
} from 'vscode-languageserver/node';
import { assistants } from '../../assist';
import type { Assistant, Completion, Lens } from '../../assist/assistant';
import { redactText } from '../../text/redactor';
import type { FileRange } from '../../text/source';
import type { Feature, Session } from '../session';
import { pathOfUri } from '../uris';

const COMPLETION_KINDS = {
  field: CompletionItemKind.Property,
  value: CompletionItemKind.EnumMember,
  reference: CompletionItemKind.Reference,
  variable: CompletionItemKind.Variable,
  file: CompletionItemKind.File,
  folder: CompletionItemKind.Folder,
};

const AWAITS_VALUE = /(:\s+(- )?|=)$/;
const SUGGEST = { title: 'Suggest its values', command: 'editor.action.triggerSuggest' };

export const assistance: Feature = (session) => {
  const { connection, places, workspace, client, events } = session;
  const isOff = (service: 'hover' | 'completion' | 'codeLens') => session.settings[service]?.enabled === false;
  const locations = (ranges: readonly FileRange[]) => ranges.map((range) => places.location(range));

  connection.onHover((params) => {
    const hovers = isOff('hover') ? [] : askAll((assistant) => assistant.hover?.(places.cursor(params)));
    if (!hovers[0]) return null;
    const text = hovers.map((hover) => hover.markdown).join('\n\n---\n\n');
    return { range: places.range(hovers[0].at), contents: markdown(text) };
  });
  connection.onCompletion((params) => {
    if (isOff('completion')) return null;
    const completions = askAll((assistant) => assistant.complete?.(places.cursor(params)));
    return completions.map((completion) => toItem(session, completion));
  });
  connection.onDefinition((params) => locations(askAll((assistant) => assistant.definition?.(places.cursor(params)))));
  connection.onReferences((params) => locations(askAll((assistant) => assistant.references?.(places.cursor(params)))));
  connection.onCodeLens(({ textDocument }) => {
    if (isOff('codeLens')) return null;
    const lenses = askAll((assistant) => assistant.lenses?.(workspace.db, pathOfUri(textDocument.uri)));
    return lenses.map((lens) => toCodeLens(session, lens));
  });
  if (client.capabilities.workspace?.codeLens?.refreshSupport) {
    events.on('idle', () => void connection.sendRequest(CodeLensRefreshRequest.type).catch(() => {}));
  }
  return {
    hoverProvider: true,
    completionProvider: { triggerCharacters: ['/'] },
    definitionProvider: true,
    referencesProvider: true,
    codeLensProvider: {},
  };
};

function askAll<Answer>(ask: (assistant: Assistant) => Answer | readonly Answer[] | undefined): Answer[] {
  return assistants.flatMap((assistant) => ask(assistant) ?? []);
}

function markdown(value: string) {
  return { kind: MarkupKind.Markdown, value: redactText(value) };
}

function toItem({ places, options }: Session, completion: Completion): CompletionItem {
  const { label, kind, replaces, text = label, detail, rank = 0 } = completion;
  return {
    label,
    detail,
    kind: COMPLETION_KINDS[kind],
    sortText: `${rank} ${label}`,
    documentation: completion.markdown === undefined ? undefined : markdown(completion.markdown),
    // Only some editors would indent further lines themselves.
    insertTextMode: InsertTextMode.asIs,
    command: options.isKubeproofClient && AWAITS_VALUE.test(text) ? SUGGEST : undefined,
    textEdit: { range: places.range(replaces), newText: text },
  };
}

function toCodeLens({ places, options }: Session, { at, title, target }: Lens): CodeLens {
  const isLink = target !== undefined && options.isKubeproofClient === true;
  return {
    range: places.range(at),
    command: { title, command: isLink ? 'kubeproof.reveal' : '', arguments: isLink ? [places.location(target)] : [] },
  };
}
