// Fields of a removed API version that stay behind when only the apiVersion line is changed.
import { renameKey, type Edits } from '../../text/edits';
import type { Field, Node } from '../../text/tree';
import { migrateMetric } from './autoscaler';
import { migrateBackend } from './networking';

type Row = readonly [type: RegExp, fields: RegExp, from: string, mend: (holder: Node, field: Field) => Edits];

const ROWS: readonly Row[] = [
  [/\.IngressBackend$/, /^service(Name|Port)$/, 'v1beta1', migrateBackend],
  [/\.IngressSpec$/, /^backend$/, 'v1beta1', (_, field) => renameKey(field, 'defaultBackend')],
  [/^autoscaling\.v2\.\w+MetricSource$/, /^(metricName|metricSelector|targetAverageUtilization|targetAverageValue|targetValue)$/, 'v2beta1', migrateMetric],
];

export function leftover(typeName: string | undefined, holder: Node, field: Field): { from: string; edits: Edits } | undefined {
  const row = ROWS.find(([type, fields]) => fields.test(field.name) && type.test(typeName ?? ''));
  return row && { from: row[2], edits: row[3](holder, field) };
}
