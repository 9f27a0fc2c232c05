import { releasesAt } from '../../deploy/helm/release/usage';
import { filesOfRelease } from '../../deploy/helm/release/model';
import { renderingFor } from '../../deploy/helm/release/request';
import { releaseRenderer, type RenderRequest } from '../../deploy/helm/store';
import { givenValuesOf, type GivenValues } from '../../deploy/helm/values/given';
import { RuleRunner } from '../../engine/rule-runner';
import { Workspace } from '../../engine/workspace';
import { unlessItFails } from '../../host/attempt';
import { HelmRenderer } from '../../host/helm/release-renderer';
import { inParallel } from '../../host/parallel';
import { presentSide } from '../../project/earlier-side';
import { workspaceRoots } from '../../project/files';
import { givenSettings } from '../../project/settings';
import { trialsOf } from '../../rules/helm/trials';
import { append } from '../../util/grouping';
import type { Targets } from './targets';

/** Renders the releases that the targets bear on. What the checks ask for beyond them is rendered when they do. */
export async function renderReleases({ workspace, charts, includes }: Targets, seconds: number): Promise<void> {
  const { db, files } = workspace;
  // A single run cannot take back what it has built without the objects, so another workspace finds the releases.
  const lookahead = new Workspace({
    reader: db.reader,
    roots: db.read(workspaceRoots),
    settings: db.read(givenSettings),
    now: 0,
    isSingleRun: true,
  });
  lookahead.db.set(presentSide, db);
  for (const file of files) lookahead.add(file);
  const wanted = new Set<string>();
  const givenByFile = new Map<string, GivenValues[]>();
  for (const file of files)
    for (const { release } of releasesAt(lookahead.db, file)) {
      const given = lookahead.db.get(givenValuesOf, release);
      if (!given || ![file, ...filesOfRelease(release), `${given.chart.path}/Chart.yaml`].some(includes)) continue;
      wanted.add(`${given.chart.path}\0${release.name}`);
      append(givenByFile, file, given);
    }
  const isEverything = [...files].every(includes);
  const isWanted = (request: string) => {
    const { chart, name } = JSON.parse(request) as RenderRequest;
    return isEverything || wanted.has(`${chart}\0${name}`);
  };

  const renderer = new HelmRenderer(charts, { program: 'helm', seconds });
  const asked: string[] = [];
  db.set(releaseRenderer, (request) => {
    const rendering = renderer.finished.get(request);
    if (!rendering && isWanted(request)) asked.push(request);
    return rendering;
  });
  // Each trial of a key follows from the one before, so they are asked for in rounds.
  let waiting = [...givenByFile].map(([file, all]) => ({ context: new RuleRunner(lookahead.db, file), all }));
  while (waiting.length > 0) {
    waiting = waiting.filter(({ context, all }) => {
      const before = asked.length;
      for (const given of all) renderingFor(lookahead.db, given);
      // If this fails, the check will fail there too, and lose only the rule.
      unlessItFails(() => trialsOf(context));
      return asked.length > before;
    });
    await inParallel(new Set(asked.splice(0)), (request) => renderer.render(request));
  }
  db.set(releaseRenderer, (request) => (isWanted(request) ? renderer.renderSync(request) : undefined));
}
