import { availableParallelism } from 'node:os';
import { releasesAt } from '../deploy/helm/judged';
import { filesOfRelease } from '../deploy/helm/release/model';
import { renderingFor } from '../deploy/helm/render';
import { releaseRenderer, type RenderRequest } from '../deploy/helm/store';
import { givenValuesOf } from '../deploy/helm/values/given';
import { Workspace } from '../engine/workspace';
import { HelmRenderer } from '../host/release-renderer';
import { presentSide } from '../project/earlier-side';
import { workspaceRoots } from '../project/files';
import { givenSettings } from '../project/settings';
import type { Targets } from './targets';

/** Does each job, as many at once as there are processors. */
export async function inParallel<Job>(jobs: Iterable<Job>, run: (job: Job) => Promise<void>): Promise<void> {
  const waiting = [...jobs].values();
  const work = async () => {
    for (const job of waiting) await run(job);
  };
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), 8) }, work));
}

/** Renders the releases that the targets bear on. What the checks ask for beyond them is rendered when they do. */
export async function renderReleases({ workspace, charts, includes }: Targets, seconds: number): Promise<void> {
  const { db, files } = workspace;
  // A single run cannot take back what it has built without the objects, so another workspace finds the releases.
  const scout = new Workspace({
    reader: db.reader,
    roots: db.read(workspaceRoots),
    settings: db.read(givenSettings),
    now: 0,
    isSingleRun: true,
  });
  scout.db.set(presentSide, db);
  for (const file of files) scout.add(file);
  const asked = new Set<string>();
  db.set(releaseRenderer, (request) => void asked.add(request));
  const wanted = new Set<string>();
  for (const file of files)
    for (const { release } of releasesAt(scout.db, file)) {
      const given = scout.db.get(givenValuesOf, release);
      if (!given || ![file, ...filesOfRelease(release), `${given.chart.path}/Chart.yaml`].some(includes)) continue;
      wanted.add(`${given.chart.path}\0${release.name}`);
      renderingFor(scout.db, given);
    }
  const isEverything = [...files].every(includes);
  const isWanted = (request: string) => {
    const { chart, name } = JSON.parse(request) as RenderRequest;
    return isEverything || wanted.has(`${chart}\0${name}`);
  };
  const renderer = new HelmRenderer(charts, { program: 'helm', seconds });
  await inParallel([...asked].filter(isWanted), (request) => renderer.render(request));
  db.set(releaseRenderer, (request) => (isWanted(request) ? renderer.renderSync(request) : undefined));
}
