// CEL's static types.

export interface CelType {
  /** `int`, `list`, `optional`, `object`, `Quantity`; in a signature, a capital letter stands for any type. */
  readonly name: string;
  readonly parameters: readonly CelType[];
  /** An object's fields. */
  readonly fields?: () => ReadonlyMap<string, CelType>;
}

export interface Signature {
  readonly parameters: readonly CelType[];
  readonly result: CelType;
}

export const typeNamed = (name: string, ...parameters: CelType[]): CelType => ({ name, parameters });

/** The server leaves it to run time. */
export const DYN = typeNamed('dyn');
/** We cannot tell what the server infers, so nothing is concluded from it. */
export const UNSURE = typeNamed('unsure');
export const BOOL = typeNamed('bool');

export const isOpen = ({ name }: CelType): boolean => name === 'dyn' || name === 'unsure';

export function objectType(fields: () => Iterable<readonly [string, CelType]>): CelType {
  let table: Map<string, CelType> | undefined;
  return { name: 'object', parameters: [], fields: () => (table ??= new Map(fields())) };
}

/** Reads `map<string,list<int>>`. */
export function parseType(text: string): CelType {
  const open = text.indexOf('<');
  return open < 0 ? typeNamed(text) : typeNamed(text.slice(0, open), ...parseTypes(text.slice(open + 1, -1)));
}

/** Reads types with commas between them. */
export function parseTypes(text: string): CelType[] {
  return text.match(/\w+(<([^<>]|<[^<>]*>)*>)?/g)?.map(parseType) ?? [];
}

export function formatType({ name, parameters }: CelType): string {
  const shown = name === 'unsure' ? 'dyn' : name;
  return parameters.length === 0 ? shown : `${shown}(${parameters.map(formatType).join(', ')})`;
}

const mayBeNull = ({ name }: CelType) => !/^(bool|bytes|double|int|list|map|string|uint)$/.test(name);

/** The type that covers both, or undefined if the server would not take one for the other. */
export function commonType(a: CelType, b: CelType): CelType | undefined {
  if (a === b) return a;
  if (a.name === 'unsure' || b.name === 'unsure') return UNSURE;
  if (a.name === 'dyn' || b.name === 'dyn') return DYN;
  if (a.name !== b.name)
    return (a.name === 'null' && mayBeNull(b)) || (b.name === 'null' && mayBeNull(a)) ? UNSURE : undefined;
  if (a.name === 'object') return UNSURE;
  const parameters = a.parameters.map((parameter, index) => commonType(parameter, b.parameters[index]!));
  return parameters.includes(undefined) ? undefined : typeNamed(a.name, ...(parameters as CelType[]));
}

/** What a signature gives for these arguments, or undefined if it does not take them. */
export function resultFor({ parameters, result }: Signature, args: readonly CelType[]): CelType | undefined {
  const bound = new Map<string, CelType>();
  const takes = (parameter: CelType, arg: CelType): boolean => {
    if (parameter.name.length === 1) {
      const common = commonType(bound.get(parameter.name) ?? arg, arg);
      return common !== undefined && Boolean(bound.set(parameter.name, common));
    }
    if (isOpen(arg)) return parameter.parameters.every((inner) => takes(inner, UNSURE));
    if (isOpen(parameter)) return true;
    return parameter.name === arg.name && takesAll(parameter.parameters, arg.parameters);
  };
  const takesAll = (wanted: readonly CelType[], given: readonly CelType[]) =>
    wanted.every((parameter, index) => takes(parameter, given[index]!));
  const filled = (type: CelType): CelType =>
    type.name.length === 1 ? (bound.get(type.name) ?? UNSURE) : typeNamed(type.name, ...type.parameters.map(filled));
  return parameters.length === args.length && takesAll(parameters, args) ? filled(result) : undefined;
}

/** Types by the names of their fields, with spaces between. */
export function record(fields: Readonly<Record<string, string | CelType>>): CelType {
  const read = (type: string | CelType) => (typeof type === 'string' ? parseType(type) : type);
  return objectType(() =>
    Object.entries(fields).flatMap(([names, type]) => names.split(' ').map((name) => [name, read(type)] as const)),
  );
}
