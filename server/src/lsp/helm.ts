// Renders a chart when one of its files is opened or saved, if the user switched that on and trusts the workspace.
import { MessageType, ShowMessageNotification } from 'vscode-languageserver/node';
import { DEFAULT_HELM_SECONDS, renderChart, valuesFilesIn } from '../host/helm';
import { chartToRender } from '../deploy/helm/charts';
import { helmRuns, recordHelmRuns } from '../deploy/helm/rendered';
import { targetRelease } from '../kubernetes/api/release';
import { settingsFor } from '../project/settings';
import { messageOf } from '../text/wording';
import type { Feature, Session } from './session';
import { isOnDisk } from './uris';

export const helm: Feature = (session) => {
  if (session.options.isTrusted !== true) return {};
  const renderer = new ChartRenderer(session);
  session.events.on('opened', (path) => renderer.renderChartOf(path, false));
  session.events.on('saved', (path) => renderer.renderChartOf(path, true));
  session.events.on('settingsChanged', () => renderer.followSettings());
  process.on('exit', () => renderer.stop());
  return {};
};

class ChartRenderer {
  /** The latest run of each chart, be it over or not. */
  private readonly latest = new Map<string, AbortController>();
  private appliedSettings = '';
  private hasWarned = false;

  constructor(private readonly session: Session) {}

  renderChartOf(path: string, isChanged: boolean): void {
    const { settings, workspace } = this.session;
    const chart = settings.helm?.enabled === true && isOnDisk(path) ? chartToRender(workspace.db, path) : undefined;
    if (chart !== undefined && (isChanged || !this.latest.has(chart)))
      this.render(chart).catch((error: unknown) => this.warn(error));
  }

  followSettings(): void {
    const { settings, workspace, openDocuments } = this.session;
    const wanted = JSON.stringify([settings.helm, settings.kubernetesVersion]);
    if (wanted === this.appliedSettings) return;
    this.appliedSettings = wanted;
    this.hasWarned = false;
    this.stop();
    workspace.db.set(helmRuns, new Map());
    for (const path of openDocuments.keys()) this.renderChartOf(path, false);
  }

  stop(): void {
    for (const run of this.latest.values()) run.abort();
    this.latest.clear();
  }

  private async render(chart: string): Promise<void> {
    const { settings, disk, workspace } = this.session;
    const { path, valuesFiles = [], timeoutSeconds = 0 } = settings.helm ?? {};
    const controller = new AbortController();
    this.latest.get(chart)?.abort();
    this.latest.set(chart, controller);
    const run = await renderChart(disk, chart, {
      program: path || 'helm',
      valuesFiles: valuesFilesIn(disk, chart, valuesFiles),
      seconds: timeoutSeconds > 0 ? timeoutSeconds : DEFAULT_HELM_SECONDS,
      kubernetesVersion: targetRelease(settingsFor(workspace.db, `${chart}/Chart.yaml`)).version,
      signal: controller.signal,
    });
    if (controller.signal.aborted) return;
    recordHelmRuns(workspace.db, new Map(workspace.db.read(helmRuns)).set(chart, run), Date.now());
    this.session.refresh();
  }

  private warn(error: unknown): void {
    if (this.hasWarned) return;
    this.hasWarned = true;
    const message = `Kubeproof cannot render charts: ${messageOf(error)}.`;
    void this.session.connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
  }
}
