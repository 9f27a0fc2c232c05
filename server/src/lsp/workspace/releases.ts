// Gives the engine the charts on disk, and renders the releases that it asks for.
import { setTimeout as pause } from 'node:timers/promises';
import { MessageType } from 'vscode-languageserver/node';
import { chartToRender, isChartFile } from '../../deploy/helm/chart/folders';
import { releaseRenderer, renderingOf, chartStore } from '../../deploy/helm/store';
import { DiskChartStore } from '../../host/helm/chart-store';
import { HelmRenderer } from '../../host/helm/release-renderer';
import { clock, workspaceRoots } from '../../project/files';
import { baseName, isWithin } from '../../project/paths';
import { settingsFor } from '../../project/settings';
import { messageOf } from '../../text/wording';
import type { Feature, Session } from '../session';
import { helmProgramOf } from './editor-settings';

/** Typing changes the values with every key, so helm does not start at once. */
const PAUSE_MS = 400;

export const releases: Feature = (session) => {
  const { events, workspace } = session;
  const queue = new ReleaseQueue(session);
  events.on('settingsChanged', () => queue.follow());
  events.on('rescanWanted', () => queue.reload());
  events.on('chartsChanged', () => queue.reload());
  const followChart = (path: string) => {
    const { db } = workspace;
    const isStored =
      path.endsWith('.tgz') || settingsFor(db, path).chartFolders?.some((folder) => isWithin(folder, path));
    // A chart that was deleted leaves no sign, so whatever may have been a folder counts.
    const mayBeOfChart = () => isChartFile(path) || !baseName(path).includes('.') || chartToRender(db, path);
    if (isStored || (session.settings.helm?.enabled === true && mayBeOfChart())) queue.reload();
  };
  events.on('saved', followChart).on('changedOnDisk', followChart);
  events.on('idle', () => {
    queue.follow();
    queue.schedule();
  });
  process.on('exit', () => queue.stop());
};

class ReleaseQueue {
  private renderer: HelmRenderer | undefined;
  private controller = new AbortController();
  private applied = '';
  private isBusy = false;

  constructor(private readonly session: Session) {}

  /** Starts over if the folders or settings have changed. */
  follow(): void {
    const { workspace, settings } = this.session;
    const wanted = JSON.stringify([workspace.db.read(workspaceRoots), settings.chartFolders, settings.helm]);
    if (wanted !== this.applied) this.reload();
    this.applied = wanted;
  }

  reload(): void {
    const { workspace, settings, options } = this.session;
    const { db } = workspace;
    this.stop();
    const store = DiskChartStore.forWorkspace(db);
    const mayRunHelm = settings.helm?.enabled === true && options.isTrusted === true;
    const renderer = mayRunHelm ? new HelmRenderer(store, helmProgramOf(settings, this.controller.signal)) : undefined;
    db.set(chartStore, store);
    db.set(releaseRenderer, renderer && ((request) => renderer.finished.get(request)));
    this.renderer = renderer;
    this.session.refresh();
  }

  stop(): void {
    this.controller.abort();
    this.controller = new AbortController();
  }

  schedule(): void {
    if (this.isBusy || this.openRequests().length === 0) return;
    this.isBusy = true;
    this.session.trackSlowWork(pause(PAUSE_MS).then(() => this.renderWanted()));
  }

  /** It also forgets what is no longer asked for. */
  private openRequests(): string[] {
    const finished = this.renderer?.finished;
    if (!finished) return [];
    const wanted = new Set(this.session.workspace.db.keysOf(renderingOf));
    for (const request of finished.keys()) if (!wanted.has(request)) finished.delete(request);
    return [...wanted].filter((request) => !finished.has(request));
  }

  /** All at once, since each result has its cluster checked again. */
  private async renderWanted(): Promise<void> {
    const { renderer, session } = this;
    const { db } = session.workspace;
    const open = this.openRequests();
    try {
      for (const request of open) if (renderer === this.renderer) await renderer?.render(request);
    } catch (error) {
      this.renderer = undefined;
      session.showMessage(MessageType.Warning, `Kubeproof cannot render releases: ${messageOf(error)}.`);
    }
    this.isBusy = false;
    // A certificate that a chart has just generated is valid only from now.
    db.set(clock, Date.now());
    for (const request of open) db.invalidate(renderingOf, request);
    session.refresh();
  }
}
