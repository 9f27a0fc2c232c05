// Names that lead to another part of the same workload.
import { containersOf, podTemplateOf } from '../../kubernetes/workloads/pods';
import type { Resource } from '../../kubernetes/resource';
import type { Node } from '../../text/tree';

export interface InnerLink {
  readonly node: Node;
  /** The names that it may pick. */
  readonly choices: readonly Node[];
}

const VOLUME_USES = ['volumeMounts[].name', 'volumeDevices[].name'];
const PORT_USES = ['livenessProbe.*.port', 'readinessProbe.*.port', 'startupProbe.*.port', 'lifecycle.*.*.port'];

export function innerLinksOf(resource: Resource): InnerLink[] {
  const template = podTemplateOf(resource);
  if (!template) return [];
  const volumes = [
    ...resource.root.select('spec.volumeClaimTemplates[].metadata.name'),
    ...template.select('spec.volumes[].name'),
  ];
  return containersOf(template).flatMap((container) => [
    ...linksIn(container, VOLUME_USES, volumes),
    ...linksIn(container, PORT_USES, container.select('ports[].name')),
  ]);
}

function linksIn(container: Node, paths: readonly string[], choices: readonly Node[]): InnerLink[] {
  return paths.flatMap((path) => container.select(path)).map((node) => ({ node, choices }));
}
