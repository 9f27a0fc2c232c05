// Writes server/data/operators from clones at CLONES/OWNER+NAME/repo: npm run generate:operators -- CLONES [PROJECT...]
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CatalogIndex, PackedGroup, PackedProject } from '../server/src/schema/catalog-format';
import { ROOT } from './lib/programs';
import { Clone, type Release } from './operators/clones';
import { kindsInCrds, kindsInOpenApi, TypeTable, type ServedKind } from './operators/facts';
import { PROJECTS, type ProjectRow } from './operators/projects';

const FOLDER = join(ROOT, 'server/data/operators');
const INDEX = join(FOLDER, 'index.json');
/** A release is current if it is among the newest few and had a patch in the last nine months. */
const MAX_CURRENT = 6;
const CURRENT_FOR = 270 * 24 * 3600 * 1000;

/** The licences that the catalog may draw on, by a phrase of their text. */
const PERMISSIVE_LICENSES = {
  'Apache-2.0': /Apache License,?\s+Version 2\.0|License: Apache-2\.0/,
  MIT: /Permission is hereby granted, free of charge/,
  'BSD-3-Clause': /BSD 3-Clause/,
};

const [clones, ...chosen] = process.argv.slice(2);
if (!clones || chosen.some((id) => !PROJECTS[id])) {
  console.error(`Give a folder of clones, and any of: ${Object.keys(PROJECTS).join(' ')}`);
  process.exit(2);
}
const index = (existsSync(INDEX) ? JSON.parse(readFileSync(INDEX, 'utf8')) : {}) as CatalogIndex;
for (const id of chosen.length > 0 ? chosen : Object.keys(PROJECTS)) {
  const row = PROJECTS[id]!;
  index[id] = writeProject(id, row, new Clone(clones, row.mirror?.repository ?? row.repository));
  writeIndex();
  console.error(`${id}: ${Object.keys(index[id].kinds).length} kinds in ${index[id].releases.join(' ')}`);
}

function writeProject(id: string, row: ProjectRow, clone: Clone): PackedProject {
  const license = licenseOf(row, clone);
  const groups = new Map<string, { table: TypeTable; roots: PackedGroup['roots'] }>();
  const pack = ({ schema, ...served }: ServedKind) => {
    if (!groups.has(served.group)) groups.set(served.group, { table: new TypeTable(row.addedChoices), roots: {} });
    return { ...served, type: groups.get(served.group)!.table.addRoot(schema) };
  };
  const kindsByBlob = new Map<string, ReturnType<typeof pack>[]>();
  const kinds: PackedProject['kinds'] = {};
  const releases: Release[] = [];
  for (const release of clone.releases(row)) {
    const { crds, aggregated, groups: isOwn = /./ } = row;
    const files = [
      ...clone.yamlFiles(row, release, crds),
      ...(aggregated ? clone.files(release.ref, new RegExp(`^${aggregated.file}$`)) : []),
    ];
    const served = files.flatMap(({ clone: holder, path, blob }) => {
      if (!kindsByBlob.has(blob)) {
        const text = holder.read(blob);
        const found = path === aggregated?.file ? kindsInOpenApi(text, aggregated.kinds) : kindsInCrds(path, text);
        kindsByBlob.set(blob, found.filter(({ group }) => isOwn.test(group)).map(pack));
      }
      return kindsByBlob.get(blob)!;
    });
    if (served.length === 0) continue;
    const bit = 1 << (releases.push(release) - 1);
    for (const { group, version, kind, plural, namespaced, type } of served) {
      const versions = kinds[`${group} ${kind}`]?.[2] ?? {};
      kinds[`${group} ${kind}`] = [plural, namespaced, { ...versions, [version]: (versions[version] ?? 0) | bit }];
      const variants = (groups.get(group)!.roots[`${kind} ${version}`] ??= []);
      const twin = variants.find(([, other]) => other === type);
      if (twin) twin[0] |= bit;
      else variants.push([bit, type]);
    }
  }
  rmSync(join(FOLDER, id), { recursive: true, force: true });
  mkdirSync(join(FOLDER, id), { recursive: true });
  for (const [group, { table, roots }] of groups) {
    const types = table.packed().map((type) => JSON.stringify(type));
    writeFileSync(join(FOLDER, id, `${group}.json`), `{"roots":${rows(roots)},"types":[\n${types.join(',\n')}\n]}\n`);
  }
  const installers = row.mirror ? [] : [`github.com/${row.repository}`, ...(row.installers?.split(' ') ?? [])];
  const latest = Math.max(...releases.map(({ day }) => Date.parse(day)));
  const current = releases.reduce(
    (mask, { day }, at) =>
      latest - Date.parse(day) < CURRENT_FOR && at >= releases.length - MAX_CURRENT ? mask | (1 << at) : mask,
    0,
  );
  const { name, repository } = row;
  return { name, repository, license, releases: releases.map(({ version }) => version), current, installers, kinds };
}

function licenseOf({ name, mirror }: ProjectRow, clone: Clone): string {
  const text = clone.read(`HEAD:${mirror?.licenseFile ?? clone.files('HEAD', /^LICENSE(\.\w+)?$/)[0]?.path}`);
  const own = mirror ? (text.split('\n\n').find((entry) => entry.includes(mirror.folder)) ?? '') : text.slice(0, 1000);
  const license = Object.entries(PERMISSIVE_LICENSES).find(([, phrase]) => phrase.test(own));
  if (!license) throw new Error(`${name} has none of the licences ${Object.keys(PERMISSIVE_LICENSES).join(', ')}.`);
  return license[0];
}

function writeIndex(): void {
  const projects = Object.keys(PROJECTS).flatMap((id) => {
    if (!index[id]) return [];
    const { kinds, ...rest } = index[id];
    return `${JSON.stringify(id)}:${JSON.stringify(rest).slice(0, -1)},"kinds":${rows(kinds)}}`;
  });
  writeFileSync(INDEX, `{${projects.join(',\n')}}\n`);
}

/** One row a line, so that a diff shows what changed. */
function rows(table: object): string {
  const sorted = Object.entries(table).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{\n${sorted.map(([key, row]) => `${JSON.stringify(key)}:${JSON.stringify(row)}`).join(',\n')}\n}`;
}
