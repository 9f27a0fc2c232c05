// Renders releases with the user's helm, or takes the result from the cache. Values reach helm on standard input.
import type { Rendering, RenderRequest } from '../../deploy/helm/store';
import { onFirstUse } from '../../libraries';
import { remember } from '../../util/memo';
import type { DiskChartStore } from './chart-store';
import { obstacleIn, runHelm, runHelmSync, templateArguments, type HelmProgram } from './run';
import { cachedRendering, cacheRendering } from '../cache/renderings';

interface Job {
  readonly args: string[];
  readonly values: string;
  readonly inputs: string;
}

/** It remembers the charts that it has seen, so make a new one when they may have changed. Requests are JSON. */
export class HelmRenderer {
  readonly finished = new Map<string, Rendering>();
  private readonly helmVersion = onFirstUse(() => runHelmSync(['version', '--short'], this.helm).output);
  private readonly stateOf = remember((chart) => this.stateOfChart(chart));

  constructor(
    private readonly store: DiskChartStore,
    private readonly helm: HelmProgram,
  ) {}

  async render(request: string): Promise<void> {
    const job = this.jobFor(request);
    if (job) this.finish(request, job, await runHelm(job.args, this.helm, job.values));
  }

  renderSync(request: string): Rendering {
    const job = this.jobFor(request);
    if (job) this.finish(request, job, runHelmSync(job.args, this.helm, job.values));
    return this.finished.get(request)!;
  }

  /** Undefined if the answer is known without helm. */
  private jobFor(request: string): Job | undefined {
    if (this.finished.has(request)) return undefined;
    const { chart, ...release } = JSON.parse(request) as RenderRequest;
    const { digest, obstacle } = this.stateOf(chart);
    const inputs = JSON.stringify([this.helmVersion(), digest, release]);
    const known = obstacle === undefined ? cachedRendering(inputs) : { output: '', obstacle };
    if (known) return void this.finished.set(request, known);
    const common = templateArguments(release.namespace, release.kubernetesVersion, release.apiVersions);
    const args = [...common, '--skip-tests', '--values=-', '--', release.name, chart];
    return { args, values: JSON.stringify(release.values), inputs };
  }

  private finish(request: string, { inputs }: Job, rendering: Rendering): void {
    this.finished.set(request, rendering);
    if (rendering.obstacle === undefined) cacheRendering(inputs, rendering);
  }

  private stateOfChart(chart: string): { digest?: string; obstacle?: string } {
    const obstacle = obstacleIn(this.store.disk, chart);
    if (obstacle !== undefined) return { obstacle };
    const digest = this.store.digestOf(chart);
    return digest === undefined ? { obstacle: 'a file of their chart cannot be read' } : { digest };
  }
}
