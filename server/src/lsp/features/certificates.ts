import { CodeActionKind, type CodeAction } from 'vscode-languageserver/node';
import type { Cursor } from '../../assist/assistant';
import { bundleFromFile } from '../../assist/certificates/bundle-from-file';
import { nodeUnder } from '../../assist/certificates/find';
import {
  REPLACE_BUNDLE,
  REPLACE_BUNDLE_COMMAND,
  type ReplaceBundleParams,
  type ReplaceBundleResult,
} from '../../protocol/certificates';
import type { Places } from '../places';
import type { Feature, Session } from '../session';

export const certificates: Feature = ({ connection, places }) => {
  connection.onRequest<ReplaceBundleResult, void>(REPLACE_BUNDLE, (params: ReplaceBundleParams) =>
    replaceBundle(places, params),
  );
};

function replaceBundle(places: Places, params: ReplaceBundleParams): ReplaceBundleResult {
  const result = bundleFromFile(places.cursor(params), Buffer.from(params.contents, 'base64'));
  if ('refusal' in result) return result;
  return { edit: places.workspaceEdit(result.edits), summary: result.summary, objection: result.objection };
}

/** Only our own client can ask for a file. */
export function pickBundleActions({ options, workspace }: Session, cursor: Cursor): CodeAction[] {
  const node =
    options.isKubeproofClient && workspace.textOf(cursor.file)?.includes('caBundle') ? nodeUnder(cursor) : undefined;
  if (node?.name !== 'caBundle' || !(node.parent?.get('service') ?? node.parent?.get('url'))) return [];
  const title = 'Replace caBundle from a PEM file…';
  return [{ title, kind: CodeActionKind.QuickFix, command: { title, command: REPLACE_BUNDLE_COMMAND } }];
}
