// The `helmCharts` step.
import type { Node } from '../../text/tree';
import { kustomizeRelease } from '../helm/release/kustomize';
import { definitionsOf, renderedObjectsOf } from '../helm/release/rendered';
import { givenValuesOf } from '../helm/values/given';
import type { Builder } from './builder';

export function inflateChart(builder: Builder, entry: Node): void {
  const { db, plan } = builder;
  for (const file of ['valuesFile', 'additionalValuesFiles[]'].flatMap((path) => entry.select(path)))
    builder.follow(file, 'file');
  const release = kustomizeRelease(db, plan, entry);
  const objects = release && db.get(renderedObjectsOf, release);
  if (release) builder.releases.push(release);
  if (objects) builder.objects.push(...definitionsOf(db, release), ...objects);
  if (objects && !db.get(givenValuesOf, release)!.isPartial) return;
  const message = 'This chart is not rendered in full, so its objects are unknown.';
  builder.report('not built', entry.get('name') ?? entry, message);
  builder.skip(entry);
}
