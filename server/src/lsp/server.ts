import {
  createConnection,
  TextDocumentSyncKind,
  type InitializeResult,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import { VERSION } from '../host/version';
import { messageOf } from '../text/wording';
import { assistance } from './assistance';
import { certificates } from './certificates';
import { changes } from './changes';
import { clusterCheck } from './cluster';
import { codeActions } from './code-actions';
import { configuration } from './configuration';
import { download } from './download';
import { deployments } from './deployments';
import { headStart } from './head-start';
import { helm } from './helm';
import { kubespray } from './kubespray';
import { releases } from './releases';
import { moves } from './moves';
import { rename } from './rename';
import { Session, type Feature } from './session';
import { status } from './status';
import { workspaceFiles } from './workspace-files';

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
  helm,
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
      const own = feature(session);
      Object.assign(capabilities, own, { workspace: { ...capabilities.workspace, ...own.workspace } });
    }
    return { capabilities, serverInfo: { name: 'Kubeproof', version: VERSION } };
  });
  connection.listen();
}
