// Offers `kubeproof download` in a trusted workspace. It starts only when the user has seen the hosts and agreed.
import { MessageType, ShowMessageRequest } from 'vscode-languageserver/node';
import { useDownloadedBases } from '../../host/cache/downloads';
import { DEFAULT_DOWNLOAD_SECONDS, downloadAll, type Result } from '../../host/download/run';
import { hostsOf, wantedIn, type Wanted } from '../../host/download/wanted';
import { DOWNLOAD } from '../../protocol/workspace';
import { plain } from '../../protocol/plain-text';
import { redactText } from '../../text/redactor';
import { counted, listed, messageOf, printable } from '../../text/wording';
import type { Feature, Session } from '../session';

export const download: Feature = (session) => {
  const { connection, events, workspace, disk, options } = session;
  useDownloadedBases(workspace.db, disk);
  const downloader = new Downloader(session);
  connection.onRequest(DOWNLOAD, async () => {
    if (options.isTrusted === true) await downloader.askForAll();
    else downloader.say(MessageType.Warning, 'Kubeproof downloads only in a trusted workspace.');
  });
  if (options.isTrusted !== true) return;
  let hasNewFile = false;
  events.on('opened', () => (hasNewFile = true));
  events.on('idle', () => {
    if (!hasNewFile || !workspace.isIndexed) return;
    hasNewFile = false;
    void downloader.offer();
  });
  process.on('exit', () => downloader.stop());
};

class Downloader {
  private hasOffered = false;
  private running: AbortController | undefined;

  constructor(private readonly session: Session) {}

  /** Once in a session, when an open file names something that is missing. */
  async offer(): Promise<void> {
    if (this.hasOffered) return;
    const { openDocuments } = this.session;
    const all = this.wanted();
    const missing = all.filter(({ isMissing, host }) => isMissing && host !== undefined);
    if (!missing.some(({ uses }) => uses.some(({ source }) => openDocuments.has(source.file)))) return;
    this.hasOffered = true;
    await this.ask(`Kubeproof can check more with ${described(missing)} that this workspace uses.`, all);
  }

  async askForAll(): Promise<void> {
    await this.session.whenIdle();
    const open = this.wanted().filter(({ isSettled, host }) => !isSettled && host !== undefined);
    if (open.length === 0) return this.say(MessageType.Info, 'Kubeproof has nothing to download.');
    await this.ask(`Kubeproof will ask for ${described(open)}.`, open);
  }

  stop(): void {
    this.running?.abort();
  }

  say(type: MessageType, text: string): void {
    this.session.showMessage(type, printable(redactText(text)));
  }

  private wanted(): Wanted[] {
    const { db, files } = this.session.workspace;
    return wantedIn(db, [...files]);
  }

  private async ask(reason: string, wanted: readonly Wanted[]): Promise<void> {
    const answer = await this.session.connection.sendRequest(ShowMessageRequest.type, {
      type: MessageType.Info,
      message: shown(`${reason} Download from ${listed(hostsOf(wanted), 'and', Infinity)}, with your helm and git?`),
      actions: [{ title: 'Download' }, { title: 'Not Now' }],
    });
    if (answer?.title !== 'Download') return;
    if (this.running) return this.say(MessageType.Info, 'Kubeproof is already downloading.');
    // The files may have changed while the question stood.
    if (hostsOf(this.wanted()).some((host) => !hostsOf(wanted).includes(host))) return this.askForAll();
    const running = (this.running = new AbortController());
    try {
      this.report(await this.run(running));
    } catch (error) {
      this.say(MessageType.Error, `Kubeproof cannot download: ${messageOf(error)}`);
    } finally {
      this.running = undefined;
    }
  }

  private async run(running: AbortController): Promise<Result[]> {
    const { connection, settings, workspace, disk } = this.session;
    const progress = await connection.window.createWorkDoneProgress();
    progress.token.onCancellationRequested(() => running.abort());
    progress.begin('Kubeproof is downloading', 0, undefined, true);
    const findWanted = () => {
      useDownloadedBases(workspace.db, disk);
      return this.wanted();
    };
    const helm = settings.helm?.path || 'helm';
    try {
      return await downloadAll(
        findWanted,
        { helm, seconds: DEFAULT_DOWNLOAD_SECONDS, plainHttpHosts: [], signal: running.signal },
        {
          onHosts: (hosts) => connection.console.info(`Contacting ${hosts.join(', ')}`),
          onStart: ({ label }, done, total) => progress.report(Math.floor((100 * done) / total), shown(label)),
          onResult(result) {
            if ('reason' in result) connection.console.warn(shown(`${result.wanted.label}: ${result.reason}`));
          },
        },
      );
    } finally {
      progress.done();
      useDownloadedBases(workspace.db, disk);
      this.session.events.emit('chartsChanged');
    }
  }

  private report(results: readonly Result[]): void {
    const downloaded = results.filter(({ is }) => is === 'downloaded').map(({ wanted }) => wanted);
    const failures = results.flatMap((result) =>
      result.is === 'failed' ? `${result.wanted.label}: ${result.reason}` : [],
    );
    const summary = `Kubeproof downloaded ${described(downloaded) || 'nothing'}.`;
    if (failures.length === 0) return this.say(MessageType.Info, summary);
    return this.say(MessageType.Warning, `${summary} ${failures.length} failed; the output lists all. ${failures[0]}`);
  }
}

function described(wanted: readonly Wanted[]): string {
  const charts = wanted.filter(({ kind }) => kind === 'chart').length;
  const counts = [
    [charts, 'chart'],
    [wanted.length - charts, 'remote base'],
  ] as const;
  return listed(counts.flatMap(([count, noun]) => (count > 0 ? counted(count, noun) : [])));
}

const shown = (text: string) => plain(printable(redactText(text)));
