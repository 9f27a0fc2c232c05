import type { Node } from '../text/tree';
import type { Resource } from './resource';

const TEMPLATE = ['spec', 'template'];
const TEMPLATE_PATHS = new Map([
  ['Pod', []],
  ['PodTemplate', ['template']],
  ['CronJob', ['spec', 'jobTemplate', ...TEMPLATE]],
]);

/** The `metadata` and `spec` of the pods that an object makes, for custom workloads too. */
export function podTemplateOf({ root, kind = '' }: Resource): Node | undefined {
  const path = TEMPLATE_PATHS.get(kind);
  const template = root.at(...(path ?? TEMPLATE));
  return path || template?.at('spec', 'containers') ? template : undefined;
}

/** Init containers first. */
export function containersOf(template: Node): Node[] {
  return [...template.select('spec.initContainers[]'), ...template.select('spec.containers[]')];
}
