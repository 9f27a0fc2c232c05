import {
  createConnection,
  TextDocumentSyncKind,
  type InitializeResult,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { VERSION } from '../host/program/version';
import { messageOf } from '../text/wording';
import { assistance } from './features/assistance';
import { certificates } from './features/certificates';
import { changes } from './features/changes';
import { clusterCheck } from './features/cluster';
import { codeActions } from './features/code-actions';
import { configuration } from './workspace/configuration';
import { download } from './features/download';
import { deployments } from './features/deployments';
import { headStart } from './workspace/head-start';
import { charts } from './workspace/charts';
import { kubespray } from './features/kubespray';
import { releases } from './workspace/releases';
import { moves } from './features/moves';
import { rename } from './features/rename';
import { Session, type Feature } from './session';
import { status } from './features/status';
import { workspaceFiles } from './workspace/files';

const FEATURES: readonly Feature[] = [
  configuration,
  workspaceFiles,
  headStart,
  codeActions,
  assistance,
  rename,
  moves,
  deployments,
  certificates,
  status,
  kubespray,
  charts,
  releases,
  download,
  clusterCheck,
  changes,
];

export function serve(): void {
  const connection = createConnection(process.stdin, process.stdout);
  // A client may answer any request with an error, also those that the protocol library sends by itself.
  process.on('unhandledRejection', (error) => connection.console.error(`Request failed: ${messageOf(error)}`));
  connection.onInitialize((params): InitializeResult => {
    const session = new Session(connection, params);
    const capabilities: ServerCapabilities = {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
    };
    for (const feature of FEATURES) {
      const own = feature(session) ?? {};
      Object.assign(capabilities, own, { workspace: { ...capabilities.workspace, ...own.workspace } });
    }
    return { capabilities, serverInfo: { name: 'Kubeproof', version: VERSION } };
  });
  connection.listen();
}
