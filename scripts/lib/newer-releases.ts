// Adds the releases for which there is no server to ask, from their published Go types. What a real server said of a
// field is kept, and so are the types of other repositories: metadata, CustomResourceDefinition and APIService.
import { SELF_DECODING } from '../../server/src/schema/openapi';
import type { PackedSchema, SchemaPack } from '../../server/src/schema/pack-format';
import { compareVersions } from '../../server/src/values/versions';
import { readApiTypes, type ApiTypes, type GoField, type GoKind } from './api-types';
import { addVariant } from './pack-writer';

/** A tag or commit of kubernetes/api for each release. */
const REFS = {
  '1.35': 'v0.35.7',
  '1.36': 'v0.36.3',
  // The last commit that could be read, of 24 July 2026. The release's own tag should replace it.
  '1.37': '10b39a39b',
};

const SCALARS: Readonly<Record<string, PackedSchema>> = {
  string: { type: 'string' },
  bool: { type: 'boolean' },
  int32: { type: 'integer', format: 'int32' },
  int64: { type: 'integer', format: 'int64' },
  '[]byte': { type: 'string', format: 'byte' },
  'meta.v1.Duration': { type: 'string' },
  'pkg.types.UID': { type: 'string' },
  ...SELF_DECODING,
};

/** What 1.35 added to the types of other repositories. */
const ADDED_ELSEWHERE: Readonly<Record<string, PackedSchema['fields']>> = {
  'apiextensions.v1.CustomResourceDefinitionCondition': { observedGeneration: SCALARS.int64! },
  'apiextensions.v1.CustomResourceDefinitionStatus': { observedGeneration: SCALARS.int64! },
};

const keyOf = ({ apiVersion, kind }: GoKind) => `${apiVersion} ${kind}`;

export function withNewerReleases(pack: SchemaPack, clone: string): SchemaPack {
  const result = { ...pack, releases: [...pack.releases] };
  let before = readApiTypes(clone, `v0.${pack.releases.at(-1)!.split('.')[1]}.0`);
  for (const [release, ref] of Object.entries(REFS)) {
    const types = readApiTypes(clone, ref);
    const previous = 1 << (result.releases.push(release) - 2);
    new ReleaseBuilder(result, types, previous).addKinds(release, new Set(before.kinds.map(keyOf)));
    before = types;
  }
  return result;
}

class ReleaseBuilder {
  private readonly added = new Set<string>();
  private readonly bit: number;

  constructor(
    private readonly pack: SchemaPack,
    private readonly types: ApiTypes,
    private readonly previous: number,
  ) {
    this.bit = previous << 1;
  }

  /** The source keeps kinds that no server has any more, so a kind counts if it was served before or is new. */
  addKinds(release: string, inEarlierSource: ReadonlySet<string>): void {
    const inSource = new Map(this.types.kinds.map((kind) => [keyOf(kind), kind]));
    for (const [key, { apiVersion, type, plural, namespaced }] of inSource) {
      if (inEarlierSource.has(key)) continue;
      const kind = (this.pack.kinds[key] ??= { type, plural, namespaced, served: 0, optional: 0 });
      kind[/alpha|beta/.test(apiVersion) ? 'optional' : 'served'] |= this.bit;
    }
    for (const [key, kind] of Object.entries(this.pack.kinds)) {
      const removedIn = inSource.get(key)?.removedIn;
      const isGone = removedIn
        ? compareVersions(removedIn, release) <= 0
        : inEarlierSource.has(key) && !inSource.has(key);
      for (const how of ['served', 'optional'] as const)
        if (kind[how] & this.previous && !isGone) kind[how] |= this.bit;
      if ((kind.served | kind.optional) & this.bit) this.addType(kind.type);
    }
  }

  private addType(name: string): void {
    if (this.added.has(name)) return;
    this.added.add(name);
    const old = this.pack.types[name]?.find(([releases]) => releases & this.previous)?.[1];
    const kept = old?.fields ? { ...old, fields: { ...old.fields, ...ADDED_ELSEWHERE[name] } } : old;
    const schema = this.types.structs.has(name) ? this.structOf(name, old) : kept;
    if (!schema) throw new Error(`Neither the source nor the release before has the type ${name}.`);
    for (const field of Object.values(schema.fields ?? {})) this.follow(field);
    addVariant(this.pack, name, this.bit, schema);
  }

  private follow({ ref, items, values }: PackedSchema): void {
    const inner = items ?? values;
    if (inner) this.follow(inner);
    else if (ref) this.addType(ref);
  }

  private structOf(name: string, old: PackedSchema | undefined): PackedSchema {
    const rows = this.fieldsOf(name).sort((a, b) => (a.name < b.name ? -1 : 1));
    const fields = Object.fromEntries(
      rows.map((row) => [row.name, merged(old?.fields?.[row.name], this.fieldOf(row))]),
    );
    const required = old
      ? old.required?.filter((field) => field in fields)
      : rows.filter(({ comment }) => /\+required$/m.test(comment)).map((row) => row.name);
    return {
      type: 'object',
      ...old,
      fields: rows.length > 0 ? fields : undefined,
      required: required?.length ? required : undefined,
    };
  }

  private fieldsOf(name: string): GoField[] {
    if (name === 'meta.v1.TypeMeta')
      return ['apiVersion', 'kind'].map((field) => ({ name: field, type: 'string', comment: '', tags: '' }));
    const fields = this.types.structs.get(this.types.aliases.get(name)?.type ?? name);
    if (!fields) throw new Error(`The source inlines ${name}, which it does not define.`);
    return fields.flatMap((field) => (field.name ? field : this.fieldsOf(field.type)));
  }

  private fieldOf({ type, comment, tags }: GoField): PackedSchema {
    const listKeys = [...comment.matchAll(/\+listMapKey=(\w+)/g)].map(([, key]) => key!);
    return {
      ...this.schemaOf(type),
      listType: /\+listType=(\w+)/.exec(comment)?.[1] as PackedSchema['listType'],
      listKeys: listKeys.length > 0 ? listKeys : undefined,
      patchStrategy: /patchStrategy:"(.*?)"/.exec(tags)?.[1],
      mergeKey: /patchMergeKey:"(.*?)"/.exec(tags)?.[1],
    };
  }

  private schemaOf(type: string): PackedSchema {
    if (Object.hasOwn(SCALARS, type)) return SCALARS[type]!;
    if (type.startsWith('[]')) return { type: 'array', items: this.schemaOf(type.slice(2)) };
    if (type.startsWith('map[')) return { type: 'object', values: this.schemaOf(type.slice(type.indexOf(']') + 1)) };
    const alias = this.types.aliases.get(type);
    if (alias) return { ...this.schemaOf(alias.type), enum: alias.choices?.length ? alias.choices : undefined };
    // The named types of other repositories that no server has described are strings, such as a condition's status.
    return this.types.structs.has(type) || type in this.pack.types ? { ref: type } : { type: 'string' };
  }
}

/** The old shape with the new choices, unless the field has changed its type. */
function merged(old: PackedSchema | undefined, fresh: PackedSchema): PackedSchema {
  if (!old || old.ref !== fresh.ref || old.type !== fresh.type) return fresh;
  return {
    ...old,
    ...(old.items && { items: merged(old.items, fresh.items!) }),
    ...(old.values && { values: merged(old.values, fresh.values!) }),
    ...(old.enum && { enum: [...new Set([...old.enum, ...(fresh.enum ?? [])])] }),
  };
}
