import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { kindsInCrds, TypeTable } from '../../scripts/operators/facts';
import { PROJECTS } from '../../scripts/operators/projects';
import { poolFiles } from '../../server/src/rules/custom/examples';
import { catalogKinds, catalogProjects } from '../../server/src/schema/catalog';
import { catalogSchemaOf } from '../../server/src/schema/catalog-schema';

const REPOSITORY = join(__dirname, '../..');

describe('the generator of the catalog', () => {
  it('keeps facts, and no description, pattern, default or rule', () => {
    const crd = poolFiles(
      [
        'description: |',
        '  A pool of runners.',
        'required: [description, size]',
        'x-kubernetes-validations: [{rule: self.size > 1}]',
        'properties:',
        '  description:',
        '    type: string',
        '    pattern: ^a',
        '  size: {type: integer, default: 3, minimum: 1}',
      ],
      [],
    )['crd.yaml']!;
    const table = new TypeTable();
    table.addRoot(kindsInCrds('crd.yaml', crd)[0]!.schema);
    assert.deepEqual(JSON.parse(JSON.stringify(table.packed().slice(0, 3))), [
      { type: 'string' },
      { type: 'integer', minimum: 1 },
      { type: 'object', fields: { description: 0, size: 1 }, required: ['description'] },
    ]);
  });

  it('has been run for every project, and each version loads', () => {
    assert.deepEqual(
      catalogProjects().map(({ id }) => id),
      Object.keys(PROJECTS),
    );
    assert.equal(new Set(catalogKinds().map(({ group, kind }) => `${group} ${kind}`)).size, catalogKinds().length);
    for (const kind of catalogKinds())
      for (const version of kind.versions.keys()) assert.ok(catalogSchemaOf(kind, version)!.fields!.metadata);
  });

  it('has every project in the manual, and every source of data in the notices', () => {
    const manual = readFileSync(join(REPOSITORY, 'docs/custom-resources.md'), 'utf8');
    const notices = readFileSync(join(REPOSITORY, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    assert.deepEqual(
      Object.keys(PROJECTS).filter((id) => !manual.includes(`\`${id}\``)),
      [],
    );
    const credited = [
      ...readdirSync(join(REPOSITORY, 'server/data')).map((name) => `data/${name}`),
      ...catalogProjects().map(({ repository }) => repository),
    ];
    assert.deepEqual(
      credited.filter((name) => !notices.includes(name)),
      [],
    );
  });
});
