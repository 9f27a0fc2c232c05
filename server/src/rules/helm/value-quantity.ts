import { renderedObjectsOf } from '../../deploy/helm/release/rendered';
import { releasesAt } from '../../deploy/helm/release/usage';
import { mergedLayers } from '../../deploy/helm/values/layers';
import type { BuiltObject } from '../../deploy/kustomize/object';
import { nodesFrom } from '../../deploy/trees';
import { builtInKindsNamed } from '../../schema/pack';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { isQuantity } from '../../values/quantity';
import { fileRule } from '../rule';
import { releaseExample } from './examples';

const AMOUNTS = ['limits', 'requests'].flatMap((kind) =>
  ['cpu', 'memory', 'ephemeral-storage', 'storage'].map((name) => `resources.${kind}.${name}`),
);

export const valueQuantity = fileRule({
  id: 'helm/value-quantity',
  severity: 'warning',
  summary: 'A request or limit in Helm values is no quantity.',
  why: 'Charts hand `resources` on as it stands, often to an operator, so the API server refuses it only when a pod is made. This needs no chart.',
  prevents: ['quantities must match the regular expression'],
  example: {
    files: releaseExample(`
      resources:
        limits:
          memory: «2GiB»`),
  },
  fileKinds: ['data'],
  check({ db, file, report }) {
    for (const { release, scope } of releasesAt(db, file)) {
      for (const amount of amountsIn(mergedLayers(release.layers, release.at))) {
        if (!amount.string || isQuantity(amount.string)) continue;
        const holdsIt = ({ id, root }: BuiltObject) =>
          builtInKindsNamed(id.kind).length > 0 && amountsIn(root).some(({ text }) => text === amount.text);
        const isJudgedInObject = db.get(renderedObjectsOf, release)?.some(holdsIt);
        if (!isJudgedInObject) report(amount, `${show(amount)} is no quantity, such as "500m" or "2Gi".`, { scope });
      }
    }
  },
});

function amountsIn(root: Node): Node[] {
  return nodesFrom(root).flatMap((node) => (node.get('resources') ? AMOUNTS.flatMap((path) => node.select(path)) : []));
}
