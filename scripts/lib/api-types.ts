// Reads the Go types of one release from a clone of https://github.com/kubernetes/api, as text.
import { execFileSync } from 'node:child_process';

export interface GoField {
  /** Empty for a struct that is inlined. */
  readonly name: string;
  /** As Go spells it, but a named type has its short name, such as `[]core.v1.Container`. */
  readonly type: string;
  /** The comment above it, which holds markers such as `+listType=map`. */
  readonly comment: string;
  readonly tags: string;
}

export interface GoKind {
  readonly apiVersion: string;
  readonly kind: string;
  readonly type: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** The release that stops serving it. */
  readonly removedIn: string | undefined;
}

export interface ApiTypes {
  readonly kinds: GoKind[];
  readonly structs: Map<string, GoField[]>;
  /** The underlying type of each other named type, with its values if it is marked as an enum. */
  readonly aliases: Map<string, { type: string; choices: string[] | undefined }>;
}

const TYPE = /^((?:(?:\/\/.*)?\n)*)type (\w+) (?:struct ?\{(\}|[^]*?^\})|(?:= )?(\S+))/gm;
const FIELD = /^((?:\t\/\/.*\n|\n)*)\t(?:\w+ +)?([\w.*[\]]+) +`(.*json:"([^",]*).*)`/gm;
const BUILT_IN = /^(string|bool|byte|u?int(32|64)?|float64|map)$/;

export function readApiTypes(clone: string, ref: string): ApiTypes {
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', clone, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  const files = git('ls-tree', '-r', '--name-only', ref).split('\n');
  const types: ApiTypes = { kinds: [], structs: new Map(), aliases: new Map() };
  for (const folder of files.flatMap((file) => /^(\w+\/v\w+)\/types\.go$/.exec(file)?.[1] ?? [])) {
    const read = (name: RegExp) => {
      const own = files.filter((file) => file.startsWith(`${folder}/`) && name.test(file));
      return git('show', ...own.map((file) => `${ref}:${file}`));
    };
    addPackage(
      types,
      folder,
      read(/\/(types|\w+_types|types_jsonschema|register|zz_generated\.prerelease-lifecycle)\.go$/),
    );
  }
  return types;
}

function addPackage({ kinds, structs, aliases }: ApiTypes, folder: string, source: string): void {
  const own = folder.replace('/', '.');
  const imports = new Map(
    [...source.matchAll(/^\t(?:(\w+) )?"k8s\.io\/.*?([\w-]+)\/(\w+)"$/gm)].map(([, alias, parent, last]) => [
      alias ?? last,
      `${parent}.${last}`,
    ]),
  );
  const qualified = (type: string) =>
    type
      .replaceAll('*', '')
      .replace(/(?:(\w+)\.)?(\w+)/g, (whole, from: string | undefined, name: string) =>
        BUILT_IN.test(whole) ? whole : `${from ? imports.get(from) : own}.${name}`,
      );
  const apiVersion = [/const GroupName = "(.*)"/.exec(source)?.[1], folder.split('/')[1]].filter(Boolean).join('/');

  for (const [, comment = '', name = '', body, underlying] of source.matchAll(TYPE)) {
    const type = `${own}.${name}`;
    if (underlying) {
      const values = [...source.matchAll(new RegExp(`^(?:\\t|const )\\w+ +${name} += "(.*?)"`, 'gm'))];
      const choices = /\+(k8s:)?enum\b/.test(comment) ? values.map(([, value]) => value!).sort() : undefined;
      aliases.set(type, { type: qualified(underlying), choices });
      continue;
    }
    const fields = [...body!.matchAll(FIELD)].filter((match) => match[4] !== '-');
    structs.set(
      type,
      fields.map(([, above, goType, tags, field]) => ({
        name: field!,
        type: qualified(goType!),
        comment: above!,
        tags: tags!,
      })),
    );
    if (!/\+genclient$/m.test(comment) || comment.includes('+genclient:noVerbs')) continue;
    const removal = new RegExp(`\\*${name}\\) APILifecycleRemoved\\(.*\\n\\treturn (\\d+), (\\d+)`).exec(source);
    kinds.push({
      apiVersion,
      kind: name,
      type,
      plural: `${name.toLowerCase().replace(/y$/, 'ie').replace(/s$/, 'se')}s`,
      namespaced: !comment.includes('+genclient:nonNamespaced'),
      removedIn: removal?.slice(1).join('.'),
    });
  }
}
