// ConfigMaps and Secrets from literals, env files and files. Their names are only marked as hashed.
import { labelOf } from '../../kubernetes/resource';
import { textOf } from '../../project/files';
import { baseName } from '../../project/paths';
import { derive, renamed, unknownValue, withChildren, withField } from '../../text/derive';
import { shownEnvName } from '../../text/redactor';
import type { Node } from '../../text/tree';
import { didYouMean, quote, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { changeAt, itemsAt, textAt, withFields } from '../trees';
import type { Builder } from './builder';
import { answersTo, builtObject, inDoubt, nameNodeOf, namesOf, withRoot, type BuiltObject } from './object';

type GeneratedKind = 'ConfigMap' | 'Secret';
type Reader = (origin: Node, path: string) => string | undefined;

interface Pair {
  readonly key: string;
  /** Undefined if it cannot be known. */
  readonly value: string | undefined;
  readonly origin: Node;
  readonly isBinary?: boolean;
}

export function generate(builder: Builder, kind: GeneratedKind, entry: Node, commonOptions?: Node): void {
  const name = entry.get('name') ?? entry.at('metadata', 'name');
  if (!name) {
    if (entry.kind === 'map')
      builder.report('invalid', entry, `A generated ${kind} needs a "name" (must have a name).`);
    builder.isIncomplete = true;
    return;
  }
  const sources = pairsOf(builder, kind, entry);
  const optionsNamed = (field: string) => [commonOptions, entry.get('options')].flatMap((all) => all?.get(field) ?? []);
  const pairsOption = (field: string) => {
    const fields = optionsNamed(field).flatMap((option) => option.fields);
    return fields.length === 0 ? undefined : withFields(derive({}, name), fields);
  };
  const namespace = entry.get('namespace') ?? entry.at('metadata', 'namespace');
  const root = derive(
    present({
      apiVersion: 'v1',
      kind,
      metadata: present({ name, namespace, labels: pairsOption('labels'), annotations: pairsOption('annotations') }),
      type: kind === 'Secret' ? (entry.get('type') ?? 'Opaque') : undefined,
      immutable: optionsNamed('immutable').some(({ boolean }) => boolean) || undefined,
      data: {},
    }),
    name,
  );
  // The redactor knows a Secret's values by the object that they stand in.
  const data = root.get('data')!;
  const pairs = sources.flatMap((source) => source ?? []);
  data.children = fieldsFor(builder, kind, pairs, data);
  const object = builtObject(
    kind === 'ConfigMap' ? withBinaryData(root, pairs) : root,
    sources.includes(undefined) ? 'partial' : undefined,
  );
  const isHashed = !optionsNamed('disableNameSuffixHash').some(({ boolean, isUnknown }) => boolean || isUnknown);
  addGenerated(builder, { ...object, isHashed }, entry.get('behavior'));
}

function withBinaryData(root: Node, pairs: readonly Pair[]): Node {
  const data = root.get('data')!;
  const binary = pairs.filter(({ isBinary }) => isBinary).map(({ key }) => data.field(key)!);
  if (binary.length === 0) return root;
  const text = data.fields.filter((field) => !binary.includes(field));
  return withField(withField(root, 'data', withChildren(data, text)), 'binaryData', withChildren(data, binary));
}

function present(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** The pairs of each source; undefined for one that cannot be read. */
function pairsOf(builder: Builder, kind: GeneratedKind, entry: Node): (Pair[] | undefined)[] {
  const read: Reader = (origin, path) => {
    const found = builder.follow(origin, kind === 'Secret' ? 'secret file' : 'file', path);
    return found.is === 'file' ? textOf(builder.db, found.path) : undefined;
  };
  const hasUnreadableList = ['envs', 'literals', 'files'].some((field) => entry.get(field)?.kind === 'scalar');
  return [
    ...[...itemsAt(entry, 'envs'), ...entry.select('env')].map((origin) => envPairs(origin, read)),
    ...itemsAt(entry, 'literals').map((origin) => literalPairs(origin, builder)),
    ...itemsAt(entry, 'files').map((origin) => [filePair(origin, read)]),
    hasUnreadableList ? undefined : [],
  ];
}

function envPairs(origin: Node, read: Reader): Pair[] | undefined {
  const text = read(origin, origin.text);
  if (!isPlainText(text)) return undefined;
  return text.split(/\r?\n/).flatMap((line, index) => {
    const [key = '', ...value] = line.trimStart().split('=');
    if (key === '' || key.startsWith('#')) return [];
    return { key: shownEnvName(key, index + 1), value: value.join('='), origin };
  });
}

function literalPairs(origin: Node, builder: Builder): Pair[] | undefined {
  const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(origin.text) ?? [];
  if (key !== undefined) return [{ key, value: value.replace(/^(["'])(.*)\1$/s, '$2'), origin }];
  if (origin.type === 'string')
    builder.report('invalid', origin, 'A literal is written as key=value (invalid literal source).');
  return undefined;
}

/** From `path` or `key=path`. */
function filePair(origin: Node, read: Reader): Pair {
  const equals = origin.text.indexOf('=');
  const key = equals < 0 ? baseName(origin.text) : origin.text.slice(0, equals);
  const text = read(origin, origin.text.slice(equals + 1));
  // Files reach us as text. One with a zero byte and a byte beyond ASCII was hardly UTF-8.
  const isBinary = text !== undefined && text.includes('\0') && /[\x80-\xff]/.test(text);
  return { key, value: isPlainText(text) ? text : undefined, origin, isBinary };
}

/** Neither missing, encrypted nor binary. */
function isPlainText(text: string | undefined): text is string {
  return text !== undefined && !['ENC[', '\0', '\uFFFD'].some((mark) => text.includes(mark));
}

function fieldsFor(builder: Builder, kind: GeneratedKind, pairs: readonly Pair[], data: Node): Node[] {
  const fields = new Map<string, Node>();
  for (const { key, value, origin } of pairs) {
    const earlier = fields.get(key);
    if (earlier) {
      const related = [{ at: earlier, message: 'The first one' }];
      const message = `The key ${quote(key)} is given twice (illegally repeats the key).`;
      builder.report('duplicate', origin, message, { related });
    }
    const text = kind === 'Secret' ? Buffer.from(value ?? '').toString('base64') : (value ?? '');
    const isUnknown = value === undefined || origin.source.dialect.isPlaceholder(value);
    const field = renamed(isUnknown ? unknownValue(origin, text) : derive(text, origin), key);
    field.parent = data;
    fields.set(key, field);
  }
  return [...fields.values()];
}

/** Adds a generated object to the build, or lays it over the one of its name. */
function addGenerated(builder: Builder, fresh: BuiltObject, behavior: Node | undefined): void {
  const { objects } = builder;
  const position = builder.positionsOf(fresh.id.name).find((each) => answersTo(objects[each]!, fresh.id));
  const changesOld = behavior && (behavior.text === 'merge' || behavior.text === 'replace' || behavior.isUnknown);
  if (position === undefined) {
    if (changesOld) reportNothingToChange(builder, fresh, behavior);
    objects.push(changesOld ? inDoubt(fresh) : fresh);
  } else if (changesOld) {
    objects[position] = combined(objects[position]!, fresh, behavior.text !== 'replace');
  } else {
    const old = objects[position]!;
    const message = `${labelOf(fresh.id)} exists already, so "behavior" must be merge or replace.`;
    const related = [{ at: nameNodeOf(old), message: 'The first one' }];
    builder.report('duplicate', behavior ?? nameNodeOf(fresh), message, { related });
    builder.doubt((object) => object === old);
  }
}

function reportNothingToChange(builder: Builder, fresh: BuiltObject, behavior: Node): void {
  const at = nameNodeOf(fresh);
  if (behavior.isUnknown || at.isUnknown) return;
  const others = builder.objects.filter(({ id }) => id.kind === fresh.id.kind);
  const namesake = others.find(({ id }) => id.name === fresh.id.name);
  const meant = namesake ? undefined : closest(fresh.id.name, others.flatMap(namesOf));

  const advice = namesake ? ` There is ${labelOf(namesake.id)}.` : didYouMean(meant);
  const message = `There is no ${labelOf(fresh.id)} to ${show(behavior)} (does not exist; cannot merge or replace).${advice}`;
  builder.reportNoMatch(at, message, { meant });
}

/** The old object's name stays, and its labels and annotations; with `keepsData`, its keys too. */
function combined(old: BuiltObject, fresh: BuiltObject, keepsData: boolean): BuiltObject {
  let metadata: Node = fresh.root.get('metadata')!;
  for (const field of old.root.get('metadata')?.fields ?? []) {
    if (field.name === 'name' || field.name === 'namespace') metadata = withField(metadata, field.name, field);
    if (field.name === 'labels' || field.name === 'annotations')
      metadata = withField(metadata, field.name, withFields(field, metadata.get(field.name)?.fields ?? []));
  }
  let root = withField(fresh.root, 'metadata', metadata);
  if (keepsData) {
    root = changeAt(root, ['data'], (data) => withFields(old.root.get('data') ?? data!, data!.fields));
    const oldBinary = old.root.get('binaryData');
    if (oldBinary) root = withField(root, 'binaryData', withFields(oldBinary, root.get('binaryData')?.fields ?? []));
  }
  const isEncrypted = textAt(old.root, 'sops', 'mac') !== '';
  const doubt = fresh.doubt ?? (keepsData && (old.doubt || isEncrypted) ? 'partial' : undefined);
  return { ...withRoot(old, root), doubt, isHashed: old.isHashed && fresh.isHashed };
}
