import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PackedSchema, SchemaPack } from '../../server/src/schema/pack-format';
import { ROOT } from './programs';

/** `release` is a bit mask. Releases that have the same shape share it. */
export function addVariant(pack: SchemaPack, name: string, release: number, schema: PackedSchema): void {
  const variants = (pack.types[name] ??= []);
  const twin = variants.find(([, other]) => JSON.stringify(other) === JSON.stringify(schema));
  if (twin) twin[0] |= release;
  else variants.push([release, schema]);
}

/** One row a line, so that a diff shows which types changed. */
export function writePack({ releases, kinds, types }: SchemaPack): void {
  const table = (rows: object) => {
    const sorted = Object.entries(rows).sort(([a], [b]) => (a < b ? -1 : 1));
    return `{\n${sorted.map(([key, row]) => `${JSON.stringify(key)}:${JSON.stringify(row)}`).join(',\n')}\n}`;
  };
  writeFileSync(
    join(ROOT, 'server/data/kubernetes.json'),
    `{"releases":${JSON.stringify(releases)},\n"kinds":${table(kinds)},\n"types":${table(types)}}\n`,
  );
}
