import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type ConfigurationParams,
  type PublishDiagnosticsParams,
} from 'vscode-languageserver/node';
import { LineMap } from '../../server/src/text/lines';
import { deployment, KUBEPROOF, median, save, savePeerSchemas } from './workloads';

/** A file with one wrong character, marked by `!` before it. */
interface Sample {
  readonly name: string;
  readonly marked: string;
  readonly right: string;
}

const deployments = (name: string, count: number): Sample => ({
  name,
  marked: Array.from({ length: count }, (_, i) => deployment(`${name}-${i}`, i === count >> 1 ? '!x' : '2')).join(
    '---\n',
  ),
  right: '3',
});
const SERVICE: Sample = {
  name: 'service',
  marked:
    'apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n  namespace: shop\nspec:\n  selector:\n    app: app-737\n  ports:\n    - port: 80\n      targetPort: htt!x\n',
  right: 'p',
};

/** An editing session among 1,000 files, beside the server that $YAML_LANGUAGE_SERVER starts. Needs Linux's /proc. */
export async function benchEditor(scratch: string): Promise<void> {
  const folder = join(scratch, 'files');
  for (let i = 0; i < 1000; i++) save(folder, `app-${i}/deployment.yaml`, deployment(`app-${i}`));
  savePeerSchemas(join(scratch, 'schemas'));
  const schemas = { [join(scratch, 'schemas/deployment-apps-v1.json')]: ['*.yaml'] };
  const offline = {
    yaml: { validate: true, schemaStore: { enable: false }, kubernetesCRDStore: { enable: false }, schemas },
  };
  const peerCommand = process.env.YAML_LANGUAGE_SERVER?.split(' ');
  const peer = peerCommand && (await measure(peerCommand, folder, offline, false));
  for (const [what, ours] of Object.entries(
    await measure([process.execPath, KUBEPROOF, 'lsp', '--stdio'], folder, {}, true),
  )) {
    const theirs = peer?.[what];
    console.log(
      `${what}: Kubeproof ${ours.toFixed(1)}${theirs === undefined ? '' : `, peer ${theirs.toFixed(0)}; peer / Kubeproof ${(theirs / ours).toFixed(1)}`}`,
    );
  }
  if (!peer) console.log('YAML_LANGUAGE_SERVER is not set, so there are no ratios.');
}

async function measure(
  [program = '', ...args]: string[],
  folder: string,
  settings: Record<string, object>,
  seesOtherFiles: boolean,
): Promise<Record<string, number>> {
  const began = performance.now();
  const child = spawn(program, args, { cwd: folder, stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const published = new EventEmitter<Record<string, [PublishDiagnosticsParams]>>();
  connection.onNotification(
    'textDocument/publishDiagnostics',
    (params: PublishDiagnosticsParams) => void published.emit(params.uri, params),
  );
  connection.onRequest((method, params) =>
    method === 'workspace/configuration'
      ? (params as ConfigurationParams).items.map(({ section = '' }) => settings[section] ?? {})
      : null,
  );
  connection.listen();

  /** Waits for the sample's squiggle, and gives a way to time keystrokes that mend and break it. */
  const open = async ({ name, marked, right }: Sample) => {
    const uri = pathToFileURL(join(folder, `${name}.yaml`)).href;
    const start = new LineMap(marked).position(marked.indexOf('!'));
    const exchange = async (method: string, params: object, isFlagged: boolean) => {
      void connection.sendNotification(method, params);
      for (;;) {
        const [{ diagnostics }] = (await once(published, uri, { signal: AbortSignal.timeout(60_000) })) as [
          PublishDiagnosticsParams,
        ];
        if (diagnostics.some(({ range }) => range.start.line === start.line) === isFlagged) return;
      }
    };
    await exchange(
      'textDocument/didOpen',
      { textDocument: { uri, languageId: 'yaml', version: 0, text: marked.replace('!', '') } },
      true,
    );
    return async () => {
      const times: number[] = [];
      for (const [index, text] of [right, 'a', right, 'b', right, 'c', right].entries()) {
        await sleep(100);
        const typed = performance.now();
        const contentChanges = [{ range: { start, end: { ...start, character: start.character + 1 } }, text }];
        await exchange(
          'textDocument/didChange',
          { textDocument: { uri, version: index + 1 }, contentChanges },
          text !== right,
        );
        times.push(performance.now() - typed);
      }
      return median(times);
    };
  };

  try {
    const rootUri = pathToFileURL(folder).href;
    const capabilities = { workspace: { configuration: true, workspaceFolders: true } };
    await connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri,
      workspaceFolders: [{ uri: rootUri, name: 'files' }],
      capabilities,
    });
    await connection.sendNotification('initialized', {});
    const typeInSmall = await open(deployments('small', 1));
    const start = performance.now() - began;
    const across = seesOtherFiles ? await (await open(SERVICE))() : undefined;
    const small = await typeInSmall();
    const large = await (await open(deployments('large', 2000)))();
    return {
      'start to first squiggle, ms': start,
      'keystroke in a small file, ms': small,
      'keystroke whose finding rests on another file, ms': across ?? small,
      'keystroke among 2,000 documents, ms': large,
      'peak memory, MB': Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]) / 1024,
    };
  } finally {
    connection.dispose();
    child.kill();
  }
}
