// Raises all of a file's documents to a newer API version at once, since one setting moves between them.
import { parseDuration } from '../../values/duration';
import { addField, combine, remove, replaceValue, type Edits } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { argumentHolders, argumentsAsList } from './arguments';
import { apiVersionOf, GROUP, kindOf, V1BETA3, V1BETA4 } from './configuration';

const DEFAULT_CONTROL_PLANE_SECONDS = 240;
const MIGRATED = new Set([`${GROUP}/v1beta1`, `${GROUP}/v1beta2`, V1BETA3]);

export function migrate(documents: readonly Node[], target: string): Edits {
  const old = documents.filter((root) => apiVersionOf(root) !== target && apiVersionOf(root) !== V1BETA4);
  if (old.some((root) => !MIGRATED.has(apiVersionOf(root)) || kindOf(root) === 'ClusterStatus')) return undefined;
  const init = documents.find((root) => kindOf(root) === 'InitConfiguration');
  return combine(
    ...old.flatMap((root) => [
      replaceValue(root.get('apiVersion')!, target),
      ...[root.field('useHyperKubeImage'), root.get('dns')?.field('type')].map((gone) => (gone ? remove(gone) : [])),
      ...(target === V1BETA4 ? toV1beta4(root, init) : []),
    ]),
  );
}

function toV1beta4(root: Node, init: Node | undefined): Edits[] {
  // An alias follows its anchor.
  const edits = argumentHolders(root)
    .filter((holder) => holder.kind === 'map' && !holder.traits?.aliasOf)
    .map(argumentsAsList);
  const discovery = root.at('discovery', 'timeout');
  if (discovery) edits.push(remove(discovery), addTimeout(root, 'discovery', discovery));
  const controlPlane = root.at('apiServer', 'timeoutForControlPlane');
  if (controlPlane) edits.push(remove(controlPlane));
  if (controlPlane && parseDuration(controlPlane.text) !== DEFAULT_CONTROL_PLANE_SECONDS) {
    edits.push(init && addTimeout(init, 'controlPlaneComponentHealthCheck', controlPlane));
  }
  return edits;
}

function addTimeout(root: Node, name: string, value: Node): Edits {
  return root.field('timeouts') ? undefined : addField(root, 'timeouts', { [name]: value }, root.get('kind'));
}
