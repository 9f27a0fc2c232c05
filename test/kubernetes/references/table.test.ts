// A slip in a row's path would only make it silent, so the paths are held against the schemas.
import assert from 'node:assert/strict';
import { entriesOf, kindsIn, PODS } from '../../../server/src/kubernetes/references/rows';
import { SUBJECTS } from '../../../server/src/kubernetes/references/table';
import { catalogKinds } from '../../../server/src/schema/catalog';
import { catalogSchemaOf } from '../../../server/src/schema/catalog-schema';
import { builtInKinds, builtInType } from '../../../server/src/schema/pack';
import { memberSchema } from '../../../server/src/schema/schema';

/** Fields of API versions that Kubernetes no longer serves. */
const RETIRED = /\.backend\.(serviceName|servicePort)$/;

function schemasOf(from) {
  return kindsIn(from === PODS ? 'Pod' : from).flatMap(({ group, kind }) => [
    ...builtInKinds()
      .filter((each) => each.kind === kind)
      .flatMap(({ typeName, servedIn }) => builtInType(typeName, servedIn.at(-1)) ?? []),
    ...catalogKinds()
      .filter((each) => each.kind === kind && (group ?? each.group) === each.group)
      .flatMap((each) => [...each.versions.keys()].map((version) => catalogSchemaOf(each, version))),
  ]);
}

function hasPath(schema, [step, ...rest]) {
  if (!schema || step === undefined) return schema !== undefined;
  const isOpen = !schema.fields && !schema.items && !schema.values && ['any', 'object'].includes(schema.type);
  if (isOpen) return true;
  if (step === '*') return Object.values(schema.fields ?? [schema.values]).some((field) => hasPath(field, rest));
  return hasPath(step === '[]' ? schema.items : memberSchema(schema, step), rest);
}

const below = (parents, names) => parents.flatMap((parent) => entriesOf(names).map((name) => `${parent}.${name}`));
const escaped = (names) => names?.replaceAll('.', '\\.');

/** Lists of paths. Braces make some combinations that no kind has, so one of each list must exist. */
function pathsOf({ references = [], outputs = [], innerReferences = [], selectors = [] }) {
  const ofReference = (row) => {
    const holders = below([row.from === PODS ? 'spec' : ''], row.at ?? '');
    const fields = [escaped(row.nameAt) ?? 'name', escaped(row.kindAt), row.namespaceAt, row.keysAt, row.portAt];
    return fields.filter(Boolean).map((names) => below(holders, names));
  };
  const each = (row, ...lists) => lists.flatMap(entriesOf).map((path) => ({ from: row.from, paths: [path] }));
  return [
    ...references.flatMap((row) => ofReference(row).map((paths) => ({ from: row.from, paths }))),
    ...outputs.flatMap((row) => each(row, row.nameAt)),
    ...innerReferences.flatMap((row) => each(row, row.at, row.among)),
    ...selectors.flatMap((row) => each(row, row.at, row.portsAt)),
  ];
}

describe('the reference table', () => {
  it('has only paths that the schemas of its kinds have', () => {
    const judged = SUBJECTS.flatMap(pathsOf).filter(({ from }) => schemasOf(from).length > 0);
    const stepsOf = (path) => path.match(/\[\]|(?:\\\.|[^.[\]])+/g);
    const wrong = judged.filter(
      ({ from, paths }) =>
        !paths.some((path) => RETIRED.test(path) || schemasOf(from).some((schema) => hasPath(schema, stepsOf(path)))),
    );
    assert.ok(judged.length > 200);
    assert.deepEqual(
      wrong.map(({ from, paths }) => `${from} ${paths[0]}`),
      [],
    );
  });
});
