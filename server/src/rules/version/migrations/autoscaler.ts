import { remove, type Edits } from '../../../text/edit/edits';
import { restructure } from '../../../text/edit/restructure';
import type { Node } from '../../../text/tree';
import type { Resource } from '../../../kubernetes/resource';
import { UNCHANGED, type Migration } from './migration';

const MOVES = {
  metricName: 'metric.name',
  selector: 'metric.selector',
  metricSelector: 'metric.selector',
  target: 'describedObject',
  targetAverageUtilization: 'target.averageUtilization',
  targetAverageValue: 'target.averageValue',
  averageValue: 'target.averageValue',
  targetValue: 'target.value',
};

export function migrateAutoscaler({ root, apiVersion }: Resource): Migration {
  if (apiVersion !== 'autoscaling/v2beta1') return UNCHANGED;
  const sources = root.select('spec.metrics[].*').filter(({ kind }) => kind === 'map');
  return { edits: [...sources.map(migrateMetric), ...root.select('status').map(remove)] };
}

export function migrateMetric(source: Node): Edits {
  const isAverage = source.get('targetAverageValue') ?? source.get('averageValue');
  const type = source.get('targetAverageUtilization') ? 'Utilization' : isAverage ? 'AverageValue' : 'Value';
  // An Object metric had to have a targetValue even where its averageValue counted.
  return restructure(source, {
    moves: isAverage ? { ...MOVES, targetValue: null } : MOVES,
    additions: { 'target.type': type },
  });
}
