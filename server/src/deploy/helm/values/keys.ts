// The keys that a chart declares in its values.yaml or reads in its templates, and how it reads them.
import { actionsIn } from '../../../text/go-template';
import type { Node } from '../../../text/tree';
import { rememberEach } from '../../../util/memo';
import type { ChartContents } from '../chart/contents';

const READ = /\.Values((?:\.\w+)+)/g;
/** An action that only gives some values a name, such as `$own := deepCopy .Values.db | default dict`. */
const NAMES_VALUES =
  /^-?\s*\$\w+\s*:=[\s(]*(?:(?:mustD|d)eepCopy\s+)?(?:\$\w*)?(\.Values(?:\.\w+)*)[\s)]*(?:\|\s*(?:default \(?dict\)?|deepCopy)[\s)]*)?-?$/;
const PRINTS_WHOLE = /\b(must)?[tT]o(Yaml|Json|PrettyJson|RawJson|Toml)/;
const TESTS_KIND = /\b(kind|type)(Is|Of|IsLike)\b/;
/** What is left of an action that does nothing but test or print single values. */
const SCALAR_WORDS =
  /\.Values(\.\w+)+|"[^"]*"|\b(if|else|and|or|not|eq|ne|s?quote|int|toString|true|false)\b|[-\s()|$\d]/g;

/** `member`: a key below it is read. `whole`: it is printed as YAML. `scalar`: it is tested or printed as it is. */
export type Use = 'member' | 'range' | 'whole' | 'scalar' | 'other';

export interface ChartKey {
  readonly children: Map<string, ChartKey>;
  readonly uses: Set<Use>;
  /** The strongest first: a parent's, then a subchart's. */
  readonly defaults: Node[];
  subchart?: 'held' | 'missing';
}

export interface ChartKeys {
  readonly root: ChartKey;
  /** Every word in an action. A key that is none of them is read by no name. */
  readonly words: ReadonlySet<string>;
  /** The words in actions that ask what kind a value is. */
  readonly wordsOfAnyKind: ReadonlySet<string>;
}

export const keysOfChart = rememberEach((chart: ChartContents): ChartKeys => {
  const keys = { root: newKey(), words: new Set<string>(), wordsOfAnyKind: new Set<string>() };
  const add = (each: ChartContents, top: ChartKey, reader: ChartKey) => {
    const keysAlong = (names: readonly string[], from: ChartKey) => {
      let key = names[0] === 'global' ? keys.root : from;
      return names.map((name) => (key = childOf(key, name)));
    };
    for (const field of each.defaults?.fields ?? []) addDefault(keysAlong([field.name], top)[0]!, field);
    for (const [name, text] of each.files) {
      const codes = name.startsWith('crds/') || !text.includes('{{') ? [] : codesIn(text);
      for (const [position, code] of codes.entries()) {
        for (const word of wordsIn(code)) keys.words.add(word);
        if (TESTS_KIND.test(code)) for (const word of wordsIn(code)) keys.wordsOfAnyKind.add(word);
        for (const [, path] of code.matchAll(READ)) {
          const trail = keysAlong(path!.slice(1).split('.'), reader);
          for (const key of trail)
            key.uses.add(key === trail.at(-1) ? useIn(code, codes.slice(position + 1, position + 4)) : 'member');
        }
      }
    }
    for (const key of each.missingSubcharts) childOf(top, key).subchart = 'missing';
    for (const { key, chart: subchart, conditions } of each.subcharts) {
      const below = Object.assign(childOf(top, key), { subchart: 'held' });
      for (const path of conditions) keysAlong(path, top).at(-1)!.uses.add('other');
      // A library's templates run on the values of the chart that includes them.
      add(subchart, below, subchart.isLibrary ? reader : below);
    }
  };
  add(chart, keys.root, keys.root);
  return keys;
});

const newKey = (): ChartKey => ({ children: new Map(), uses: new Set(), defaults: [] });

function childOf({ children }: ChartKey, name: string): ChartKey {
  if (!children.has(name)) children.set(name, newKey());
  return children.get(name)!;
}

function addDefault(key: ChartKey, value: Node): void {
  key.defaults.push(value);
  for (const field of value.fields) addDefault(childOf(key, field.name), field);
}

/** With each variable that stands for values spelt out. */
function codesIn(text: string): string[] {
  const variables = new Map<string, string>();
  return actionsIn(text).flatMap(({ code: written, keyword }) => {
    if (keyword === '/*') return [];
    if (keyword === 'define') variables.clear();
    const [head = '', names = ''] = /^[^$]*((?:\$\w+\s*,\s*)?\$\w+)\s*:?=/.exec(written) ?? [];
    const code = head + written.slice(head.length).replace(/\$\w+/g, (name) => variables.get(name) ?? name);
    const path = NAMES_VALUES.exec(code)?.[1];
    for (const name of names.match(/\$\w+/g) ?? []) {
      // All values with others merged into them still have their keys.
      const isMerged = variables.get(name) === '.Values' && !head.endsWith(':=') && /merge/i.test(code);
      if (path !== undefined) variables.set(name, path);
      else if (!isMerged) variables.delete(name);
    }
    return code;
  });
}

export function wordsIn(code: string): string[] {
  return [...(code.match(/\w+/g) ?? []), ...(code.match(/(?<=")[^"\s]+(?=")/g) ?? [])];
}

function useIn(code: string, following: readonly string[]): Use {
  if (/^-?\s*range\s+([$\w, ]+:=\s*)?\$?\.Values(\.\w+)+\s*-?$/.test(code)) return 'range';
  const handsOn =
    /^-?\s*with\b/.test(code) && following.some((next) => /(toYaml|toJson|range[^.]*) \.(\s|\)|$)/.test(next));
  if (handsOn || PRINTS_WHOLE.test(code) || /^-?\s*range\b/.test(code)) return 'whole';
  return code.replace(SCALAR_WORDS, '') === '' ? 'scalar' : 'other';
}

export function keyAt({ root }: ChartKeys, path: readonly string[]): ChartKey | undefined {
  return path.reduce<ChartKey | undefined>((key, name) => key?.children.get(name), root);
}
