import { changedFiles } from '../../changes/changed-files';
import { repositoryOf } from '../../host/files/discovery';
import { Disk } from '../../host/files/disk';
import { withEarlierChart } from '../../host/git/earlier';
import { mergeBase } from '../../host/git/commands';
import { DEFAULT_HELM_SECONDS, HelmUnavailable, renderChart, valuesFilesIn } from '../../host/helm/run';
import { enginePath } from '../../host/files/native-paths';
import { typeOfPath } from '../../host/files/user-files';
import { inParallel } from '../../host/parallel';
import { chartToRender } from '../../deploy/helm/chart/folders';
import { recordHelmRuns, type HelmRun } from '../../deploy/helm/chart/rendered';
import { targetRelease } from '../../kubernetes/api/release';
import { earlierSide } from '../../project/earlier-side';
import { isWithin } from '../../project/paths';
import { settingsFor } from '../../project/settings';
import { UsageError, type Arguments, type Flag } from '../command';
import { renderReleases } from './releases';
import type { Targets } from './targets';

export const HELM_FLAGS: Record<string, Flag> = {
  helm: { help: 'Render charts and releases with the helm on PATH, and check what it prints' },
  'helm-values': {
    value: 'FILE',
    help: 'With --helm, a values file: a name within each chart, or a path; may be repeated',
  },
  'helm-timeout': { value: 'SECONDS', help: `With --helm, the time limit for each chart (${DEFAULT_HELM_SECONDS})` },
};

/** Renders the charts that hold any of the targets. It must run before anything is checked. */
export async function renderCharts(targets: Targets, args: Arguments, revision = args.value('since')): Promise<void> {
  const { disk, includes } = targets;
  const { db, files } = targets.workspace;
  const seconds = args.seconds('helm-timeout') ?? DEFAULT_HELM_SECONDS;
  const charts = [...new Set([...files].filter(includes).flatMap((file) => chartToRender(db, file) ?? []))];
  const valuesOf = args.all('helm-values').map((name) => {
    if (charts.some((chart) => valuesFilesIn(disk, chart, [name]).length > 0))
      return (reader: Disk, folder: string) => valuesFilesIn(reader, folder, [name]);
    if (typeOfPath(name) === 'file') return () => [enginePath(name)];
    throw new UsageError(`--helm-values ${name}: no such file, here or in any chart`);
  });

  const render = (reader: Disk, folder: string, chart: string) =>
    renderChart(reader, folder, {
      program: 'helm',
      seconds,
      kubernetesVersion: targetRelease(settingsFor(db, `${chart}/Chart.yaml`)).version,
      valuesFiles: valuesOf.flatMap((find) => find(reader, folder)),
    });
  const earlier = db.read(earlierSide)?.db;
  const renderEarlier = (chart: string, run: HelmRun) => {
    if (!db.get(changedFiles, '').some((file) => isWithin(chart, file))) return run;
    const repository = repositoryOf(chart)!;
    return withEarlierChart(repository, mergeBase(repository, revision!), chart, (copy) =>
      render(new Disk([copy]), copy, chart),
    );
  };

  const [runs, earlierRuns] = [new Map<string, HelmRun>(), new Map<string, HelmRun>()];
  try {
    await renderReleases(targets, seconds);
    await inParallel(charts, async (chart) => {
      const run = await render(disk, chart, chart);
      runs.set(chart, run);
      if (earlier && chartToRender(earlier, `${chart}/Chart.yaml`) === chart)
        earlierRuns.set(chart, await renderEarlier(chart, run));
    });
  } catch (error) {
    throw error instanceof HelmUnavailable ? new UsageError(`--helm: ${error.message}`) : error;
  }
  recordHelmRuns(db, runs, Date.now());
  if (earlier) recordHelmRuns(earlier, earlierRuns, Date.now());
}
