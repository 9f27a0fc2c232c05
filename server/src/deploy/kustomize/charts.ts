// `helmCharts`.
import type { Node } from '../../text/tree';
import { kustomizeRelease } from '../helm/release/kustomize';
import type { Workbench } from './workbench';

export function inflateChart(bench: Workbench, entry: Node): void {
  const release = kustomizeRelease(bench.db, bench.plan, entry);
  if (release) bench.releases.push(release);
  const message = 'Kubeproof does not render the charts of a kustomization, so the objects of this one are unknown.';
  bench.report({ kind: 'not built', at: entry.get('name') ?? entry, message });
  bench.skip(entry);
}
