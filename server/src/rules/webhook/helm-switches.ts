// Evaluates the plainest conditions of a template against the chart's own values.
import type { Action } from '../../deploy/helm/chart/template-actions';
import type { Database } from '../../project/database';
import { yamlDocuments } from '../../project/documents';
import { joinPath } from '../../project/paths';

const PLAIN_CONDITION = /^[-\s]*if\s+(not\s+)?\$?\.Values\.([\w.]+)[-\s]*(else[-\s]*)?$/;

/** Whether the action lies behind `if .Values.a.b`, its negation or its `else`, and values.yaml closes that branch. */
export function isOffByDefault(db: Database, chart: string, { branches }: Action): boolean {
  return branches.some(({ condition, arm }) => {
    const [, negation, path] = PLAIN_CONDITION.exec(condition) ?? [];
    if (path === undefined) return false;
    const value = db.get(yamlDocuments, joinPath(chart, 'values.yaml'))[0]?.root?.at(...path.split('.'))?.boolean;
    const opensOn = (negation === undefined) === (arm === 0);
    return value === !opensOn;
  });
}
