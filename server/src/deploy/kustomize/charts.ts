// `helmCharts`.
import type { Node } from '../../text/tree';
import { kustomizeRelease } from '../helm/release/kustomize';
import { definitionsOf, renderedObjectsOf } from '../helm/release/rendered';
import { givenValuesOf } from '../helm/values/given';
import type { Workbench } from './builder';

export function inflateChart(bench: Workbench, entry: Node): void {
  const { db, plan } = bench;
  for (const file of ['valuesFile', 'additionalValuesFiles[]'].flatMap((path) => entry.select(path)))
    bench.follow(file, 'file');
  const release = kustomizeRelease(db, plan, entry);
  const objects = release && db.get(renderedObjectsOf, release);
  if (release) bench.releases.push(release);
  if (objects) bench.objects.push(...definitionsOf(db, release), ...objects);
  if (objects && !db.get(givenValuesOf, release)!.isPartial) return;
  const message = 'This chart is not rendered in full, so its objects are unknown.';
  bench.report({ kind: 'not built', at: entry.get('name') ?? entry, message });
  bench.skip(entry);
}
