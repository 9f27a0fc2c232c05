// Names that lead to another part of the same object.
import { byKind, referringKinds, selectAll } from './rows';
import { SUBJECTS } from './table';
import { containersOf, podTemplateOf } from '../workloads/pods';
import type { Resource } from '../resource';
import type { Node } from '../../text/tree';

export interface InnerLink {
  readonly node: Node;
  /** The names that it may pick. */
  readonly choices: readonly Node[];
  /** What follows when it picks none. Left out, another rule says so. */
  readonly effect: string | undefined;
}

/** Where a container names one of its own ports. */
export const PORT_USES = '{{liveness,readiness,startup}Probe,lifecycle.*}.*.port';

const ROWS = SUBJECTS.flatMap(({ innerReferences = [] }) => innerReferences);
const rowsOf = byKind(ROWS);

export const KINDS_WITH_INNER_ROWS = referringKinds(ROWS);

export function innerLinksOf(resource: Resource): InnerLink[] {
  const { root } = resource;
  const listed = rowsOf(resource).flatMap(({ at, among, effect, when }) =>
    when?.(resource) === false ? [] : linksIn(root, at, selectAll(root, among), effect),
  );
  const template = podTemplateOf(resource);
  if (!template) return listed;
  const volumes = [
    ...root.select('spec.volumeClaimTemplates[].metadata.name'),
    ...template.select('spec.volumes[].name'),
  ];
  const inContainers = containersOf(template).flatMap((container) => [
    ...linksIn(container, '{volumeMounts,volumeDevices}[].name', volumes),
    ...linksIn(container, PORT_USES, container.select('ports[].name')),
  ]);
  return [...listed, ...inContainers];
}

function linksIn(start: Node, paths: string, choices: readonly Node[], effect?: string): InnerLink[] {
  return selectAll(start, paths).map((node) => ({ node, choices, effect }));
}
