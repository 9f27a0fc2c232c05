import { addField, renameKey, type Edits } from '../../../text/edit/edits';
import { restructure } from '../../../text/edit/restructure';
import type { Node } from '../../../text/tree';
import type { Resource } from '../../../kubernetes/resource';
import type { Migration } from './migration';

const HOST_LABEL = 'kubernetes.io/hostname';
const ZONE_LABEL = 'topology.kubernetes.io/zone';

export function migrateIngress({ root }: Resource): Migration {
  const paths = root.select('spec.rules[].http.paths[]');
  const fallback = root.select('spec.backend');
  const backends = [...fallback, ...paths.flatMap((path) => path.select('backend'))];
  const hasUnknownPort = backends.some((backend) => backend.get('servicePort')?.isUnknown);
  return {
    edits: [
      ...fallback.map((backend) => renameKey(backend, 'defaultBackend')),
      ...backends.map(migrateBackend),
      // This was the default before pathType became required.
      ...paths
        .filter((path) => !path.field('pathType'))
        .map((path) => addField(path, 'pathType', 'ImplementationSpecific', path.field('path'))),
    ],
    caveat: hasUnknownPort ? 'A servicePort that is filled in later is taken for a number.' : undefined,
  };
}

export function migrateBackend(backend: Node): Edits {
  if (backend.traits?.aliasOf) return [];
  const servicePort = backend.get('servicePort')?.string === undefined ? 'service.port.number' : 'service.port.name';
  return restructure(backend, { moves: { serviceName: 'service.name', servicePort } });
}

export function migrateEndpointSlice({ root }: Resource): Migration {
  const edits = root.select('endpoints[]').map((endpoint) => {
    const nodeName = endpoint.get('nodeName') ? undefined : endpoint.at('topology', HOST_LABEL);
    return restructure(endpoint, {
      moves: { topology: null },
      additions: { nodeName, zone: endpoint.at('topology', ZONE_LABEL) },
    });
  });
  const dropsLabels = root
    .select('endpoints[].topology.*')
    .some(({ name }) => name !== HOST_LABEL && name !== ZONE_LABEL);
  return { edits, caveat: dropsLabels ? 'Of the topology, only the host name and the zone remain.' : undefined };
}
