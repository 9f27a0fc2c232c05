// Keeps the renderings of charts equal to the files on disk, if the user switched that on and trusts the workspace.
import { setTimeout as sleep } from 'node:timers/promises';
import { MessageType } from 'vscode-languageserver/node';
import { renderChart, valuesFilesIn } from '../../host/helm/run';
import { chartToRender, isChartFile } from '../../deploy/helm/chart/folders';
import { helmRuns, recordHelmRuns } from '../../deploy/helm/chart/rendered';
import { targetRelease } from '../../kubernetes/api/release';
import { CONFIG_FILE_NAME } from '../../project/config-file';
import { baseName, folderOf, isWithin, joinPath } from '../../project/paths';
import { settingsFor } from '../../project/settings';
import { messageOf } from '../../text/wording';
import type { Feature, Session } from '../session';
import { isOnDisk } from '../uris';
import { helmProgramOf } from './editor-settings';

/** A checkout or a save comes as several events. */
const QUIET_MS = 50;

export const charts: Feature = (session) => {
  if (session.options.isTrusted !== true) return;
  const renderer = new ChartRenderer(session);
  session.events
    .on('opened', (path) => renderer.want(path))
    .on('saved', (path) => renderer.outdate(path))
    .on('changedOnDisk', (path) => renderer.outdate(path))
    .on('rescanWanted', () => renderer.wantAll())
    .on('settingsChanged', () => renderer.followSettings());
  process.on('exit', () => renderer.stop());
};

class ChartRenderer {
  /** The latest run of each chart, be it over or not. */
  private readonly latest = new Map<string, AbortController>();
  private readonly outdated = new Set<string>();
  private wantsAll = false;
  private isRunning = false;
  private isDue = false;
  private appliedSettings = '';
  private hasWarned = false;

  constructor(private readonly session: Session) {}

  want(path: string): void {
    const chart = this.chartOf(path);
    if (chart !== undefined && !this.latest.has(chart)) this.schedule();
  }

  /** From now on, also the charts of which no file is open. */
  wantAll(): void {
    this.wantsAll = true;
    this.schedule();
  }

  outdate(path: string): void {
    const { settings, workspace } = this.session;
    for (const [chart, run] of this.latest) {
      const inputs = [chart, ...(settings.helm?.valuesFiles ?? []).map((file) => joinPath(chart, file))];
      const isConfig = baseName(path) === CONFIG_FILE_NAME && isWithin(folderOf(path), chart);
      if (!isConfig && !inputs.some((input) => isWithin(input, path) || isWithin(path, input))) continue;
      run.abort();
      this.outdated.add(chart);
      if (chartToRender(workspace.db, `${chart}/Chart.yaml`) !== chart) this.forget(chart);
    }
    this.schedule();
  }

  followSettings(): void {
    const { settings } = this.session;
    const wanted = JSON.stringify([settings.helm, settings.kubernetesVersion]);
    if (wanted === this.appliedSettings) return;
    this.appliedSettings = wanted;
    this.hasWarned = false;
    for (const chart of this.latest.keys()) this.forget(chart);
    this.schedule();
  }

  stop(): void {
    for (const run of this.latest.values()) run.abort();
  }

  private chartOf(path: string): string | undefined {
    const { settings, workspace } = this.session;
    return settings.helm?.enabled === true && isOnDisk(path) ? chartToRender(workspace.db, path) : undefined;
  }

  private forget(chart: string): void {
    const { db } = this.session.workspace;
    this.latest.get(chart)?.abort();
    this.latest.delete(chart);
    this.outdated.delete(chart);
    db.set(helmRuns, new Map([...db.read(helmRuns)].filter(([other]) => other !== chart)));
  }

  private schedule(): void {
    this.isDue = this.session.settings.helm?.enabled === true;
    if (this.isDue && !this.isRunning) this.session.trackSlowWork(this.catchUp());
  }

  /** One chart at a time, as a checkout may change hundreds. */
  private async catchUp(): Promise<void> {
    const { openDocuments, workspace } = this.session;
    this.isRunning = true;
    while (this.isDue) {
      await sleep(QUIET_MS);
      if (this.wantsAll) await this.session.whenIdle();
      this.isDue = false;
      const files = [...openDocuments.keys(), ...(this.wantsAll ? [...workspace.files].filter(isChartFile) : [])];
      for (const chart of new Set([...files.flatMap((file) => this.chartOf(file) ?? []), ...this.outdated])) {
        if (this.isDue || this.session.settings.helm?.enabled !== true) break;
        if (this.outdated.delete(chart) || !this.latest.has(chart))
          await this.render(chart).catch((error: unknown) => this.warn(error));
      }
    }
    this.isRunning = false;
  }

  private async render(chart: string): Promise<void> {
    const { settings, disk, workspace } = this.session;
    const controller = new AbortController();
    this.latest.set(chart, controller);
    const run = await renderChart(disk, chart, {
      ...helmProgramOf(settings, controller.signal),
      valuesFiles: valuesFilesIn(disk, chart, settings.helm?.valuesFiles ?? []),
      kubernetesVersion: targetRelease(settingsFor(workspace.db, `${chart}/Chart.yaml`)).version,
    });
    if (controller.signal.aborted) return;
    recordHelmRuns(workspace.db, new Map(workspace.db.read(helmRuns)).set(chart, run), Date.now());
    this.session.refresh();
  }

  private warn(error: unknown): void {
    if (this.hasWarned) return;
    this.hasWarned = true;
    this.session.showMessage(MessageType.Warning, `Kubeproof cannot render charts: ${messageOf(error)}.`);
  }
}
