// Which of several objects with one written name a reference follows, as the real kustomize decides it.
import assert from 'node:assert/strict';
import { folderWith } from '../support/cli';
import { configMap, object, pod, serviceAccount } from '../support/objects';
import { ourBuild, realBuild } from './support/kustomize';

/** Each part is `[object, ...the settings of the kustomizations around it, innermost first]`. */
function layOut(parts) {
  const files = { 'kustomization.yaml': `resources: [${parts.map((_, i) => `part${i}`)}]` };
  for (const [i, [text, ...layers]] of parts.entries()) {
    const folders = layers.map((_, depth) => `part${i}${'/in'.repeat(layers.length - 1 - depth)}`);
    files[`${folders[0]}/a.yaml`] = text;
    for (const [depth, folder] of folders.entries())
      files[`${folder}/kustomization.yaml`] = `resources: [${depth === 0 ? 'a.yaml' : 'in'}]\n${layers[depth]}`;
  }
  return folderWith(files);
}

/** Where the real one cannot decide it refuses to build, and there is nothing to compare. */
function compareAll(layouts) {
  const built = layouts.filter((parts) => {
    const folder = layOut(parts);
    const { objects } = realBuild(folder);
    if (objects) assert.deepEqual(ourBuild(folder, folder).objects, objects, JSON.stringify(parts));
    return objects;
  });
  assert.ok(built.length > layouts.length / 2);
}

describe('references after a real kustomize build', () => {
  it('follow the copy that went through the same prefixes and suffixes', () => {
    const [a, b, z] = ['namePrefix: a-', 'namePrefix: b-', 'nameSuffix: -z'];
    const reader = pod('reader', { container: 'envFrom: [{configMapRef: {name: it}}]' });
    const copies = [
      [[a]],
      [[a], [b]],
      [[a], [z]],
      [[a, z], [b]],
      [
        [a, b],
        [b, a],
      ],
      [[a], [b, a]],
      [[a], [a, z]],
    ];
    compareAll(
      copies.flatMap((layers) =>
        [[''], [a], [b], [z], [b, a], [a, z]].map((own) => [
          [reader, ...own],
          ...layers.map((each) => [configMap('it'), ...each]),
        ]),
      ),
    );
  });

  it('follow the account that was written in, or else moved to, the namespace of a subject', () => {
    const moved = (from, to) => [serviceAccount(`${from}/it`), `namespace: ${to}\nnamePrefix: ${from}-`];
    const accounts = [[moved('a', 'b')], [moved('b', 'a')], [moved('a', 'b'), moved('c', 'a')], [moved('c', 'd')]];
    const binding = (kind, subject) =>
      object('rbac.authorization.k8s.io/v1', kind, 'grant', `subjects: [{kind: ServiceAccount, name: it${subject}}]`);
    compareAll(
      ['RoleBinding', 'ClusterRoleBinding'].flatMap((kind) =>
        ['', ', namespace: a'].flatMap((subject) => accounts.map((each) => [[binding(kind, subject), ''], ...each])),
      ),
    );
  });
});
