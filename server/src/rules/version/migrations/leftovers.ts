// Fields of a removed API version that stay behind when only the apiVersion line is changed.
import { renameKey, type Edits } from '../../../text/edit/edits';
import type { Field, Node } from '../../../text/tree';
import { migrateMetric } from './autoscaler';
import { migrateBackend } from './networking';

export interface Leftover {
  readonly type: RegExp;
  readonly fields: RegExp;
  /** The version that had them. */
  readonly from: string;
  /** The field that has taken their place. */
  readonly successor: string;
  mend(holder: Node, field: Field): Edits;
}

const renameBackend = (_: Node, field: Field) => renameKey(field, 'defaultBackend');

const ofMetrics = { type: /^autoscaling\.v2\.\w+MetricSource$/, from: 'v2beta1', mend: migrateMetric };

const LEFTOVERS: readonly Leftover[] = [
  {
    type: /\.IngressBackend$/,
    fields: /^service(Name|Port)$/,
    from: 'v1beta1',
    successor: 'service',
    mend: migrateBackend,
  },
  { type: /\.IngressSpec$/, fields: /^backend$/, from: 'v1beta1', successor: 'defaultBackend', mend: renameBackend },
  { ...ofMetrics, fields: /^metric(Name|Selector)$/, successor: 'metric' },
  { ...ofMetrics, fields: /^target(AverageUtilization|AverageValue|Value)$/, successor: 'target' },
];

export function leftover(typeName: string | undefined, fieldName: string): Leftover | undefined {
  return LEFTOVERS.find(({ type, fields }) => fields.test(fieldName) && type.test(typeName ?? ''));
}
