// Reads .kubeproof.yaml. A mistake is reported and costs only the setting that holds it.
import ignore from 'ignore';
import { catalogProjects } from '../schema/catalog';
import { literalDialect } from '../text/dialects';
import { closest } from '../util/similar';
import type { Span } from '../text/source';
import type { Field, Node } from '../text/tree';
import { minorVersion } from '../values/versions';
import { listed, quote, show } from '../text/wording';
import { parseYaml } from '../text/yaml/parse';
import { folderOf, joinPath } from './paths';
import { PRESETS, SEVERITIES, type Settings } from './settings-model';

export const CONFIG_FILE_NAME = '.kubeproof.yaml';
export const MISNAMED_CONFIG_FILE = /\/(\.?kubeproof\.yml|kubeproof\.yaml)$/;
const CONFIG_FORMAT_VERSION = 1;

export interface Config {
  readonly settings: Settings;
  readonly ignores: PathTest | undefined;
  readonly overrides: readonly { readonly covers: PathTest; readonly settings: Settings }[];
  /** The folders that clusters are deployed from, where they are not to be found by search. */
  readonly roots: readonly string[];
  readonly mistakes: readonly Mistake[];
  /** What only others can check: that the rules and folders exist. */
  readonly ruleKeys: readonly Field[];
  readonly folders: readonly { readonly node: Node; readonly path: string }[];
}

interface Mistake {
  readonly at: Span;
  readonly message: string;
}

type PathTest = (path: string) => boolean;

const SETTING_KEYS = [
  'kubernetesVersion',
  'kubesprayVersion',
  'openshiftVersion',
  'operatorVersions',
  'crdFolders',
  'chartFolders',
  'expiryWarningDays',
  'presets',
  'rules',
];

const UNQUOTED_PATTERN = /[-[,] ?\*/;

export function readConfig(file: string, text: string): Config {
  return new ConfigReader(folderOf(file)).read(file, text);
}

class ConfigReader {
  private readonly mistakes: Mistake[] = [];
  private readonly ruleKeys: Field[] = [];
  private readonly folders: { node: Node; path: string }[] = [];

  constructor(private readonly folder: string) {}

  read(file: string, text: string): Config {
    const root = this.usableRoot(file, text);
    const overrides = this.list(root?.get('overrides')).flatMap((override) => {
      const settings = this.settings(override, ['paths']);
      const covers = this.patterns(override.get('paths'));
      if (!covers && override.kind === 'map') this.refuse(override.focus, 'An override needs "paths".');
      return covers ? [{ covers, settings }] : [];
    });
    const { mistakes, ruleKeys, folders } = this;
    return {
      settings: root ? this.settings(root, ['version', 'ignore', 'overrides', 'roots']) : {},
      ignores: this.patterns(root?.get('ignore')),
      overrides,
      roots: root?.get('roots') ? this.strings(root.get('roots')!).map((item) => this.folderAt(item)) : [],
      mistakes,
      ruleKeys,
      folders,
    };
  }

  private usableRoot(file: string, text: string): Node | undefined {
    const [document, second] = parseYaml(file, text, literalDialect).filter(
      ({ root, problems }) => root ?? problems.length > 0,
    );
    if (second) this.refuse(second.root?.focus ?? second.source.span(0, 3), 'Only the first document is read.');
    for (const { later } of document?.repeatedKeys ?? []) this.refuse(later.key, `${quote(later.name)} is set twice.`);
    const problem = document?.problems[0];
    if (problem) {
      const advice = UNQUOTED_PATTERN.test(text) ? ' Put a pattern that starts with "*" in quotes.' : '';
      return this.refuse(
        problem.at,
        `No setting was read, as this is not well-formed YAML: ${problem.message}.${advice}`,
      );
    }
    const version = document?.root?.get('version');
    if (!version || version.text === String(CONFIG_FORMAT_VERSION)) return document?.root;
    const advice = minorVersion(version.text) ? ' A release of Kubernetes goes in "kubernetesVersion".' : '';
    return this.refuse(
      version,
      `No setting was read: this release of Kubeproof reads format version ${CONFIG_FORMAT_VERSION}, not ${show(version)}.${advice}`,
    );
  }

  private settings(map: Node, otherKeys: readonly string[]): Settings {
    const known = [...SETTING_KEYS, ...otherKeys];
    for (const { name, key } of this.fields(map).filter((field) => !known.includes(field.name))) {
      const meant = closest(name, known);
      this.refuse(
        key,
        `Unknown setting ${quote(name)}. ${meant ? `Did you mean "${meant}"?` : `The settings here are ${listed(known)}.`}`,
      );
    }
    const read = <T>(key: string, reader: (node: Node) => T): T | undefined => {
      const node = map.get(key);
      return node && reader(node);
    };
    // The text counts, so that an unquoted 1.30 is not 1.3.
    const version = (node: Node) =>
      minorVersion(node.text)
        ? node.text.replace(/^v/, '')
        : this.refuse(node.focus, `Expected a release such as 1.34, not ${show(node)}.`);
    return {
      kubernetesVersion: read('kubernetesVersion', version),
      kubesprayVersion: read('kubesprayVersion', version),
      openshiftVersion: read('openshiftVersion', version),
      operatorVersions: read('operatorVersions', (node) =>
        Object.fromEntries(
          this.fields(node).flatMap((field) =>
            this.isOperator(field) && version(field) ? [[field.name, field.text]] : [],
          ),
        ),
      ),
      expiryWarningDays: read('expiryWarningDays', (node) =>
        (node.number ?? -1) >= 0
          ? node.number
          : this.refuse(node.focus, `Expected a number of days, not ${show(node)}.`),
      ),
      presets: read('presets', (node) => this.list(node).flatMap((item) => this.choice(item, PRESETS) ?? [])),
      crdFolders: read('crdFolders', (node) => this.strings(node).map((item) => this.folderAt(item))),
      chartFolders: read('chartFolders', (node) => this.strings(node).map((item) => this.folderAt(item))),
      rules: read('rules', (node) => Object.fromEntries(this.fields(node).flatMap((field) => this.ruleLevel(field)))),
    };
  }

  private isOperator({ name, key }: Field): boolean {
    const ids = catalogProjects().flatMap(({ id, releases }) => (minorVersion(releases[0]!) ? id : []));
    if (ids.includes(name)) return true;
    const meant = closest(name, ids);
    this.refuse(
      key,
      `The catalog has no releases of ${quote(name)}. ${meant ? `Did you mean "${meant}"?` : `It has those of ${listed(ids, 'and', ids.length)}.`}`,
    );
    return false;
  }

  private ruleLevel(field: Field): [string, NonNullable<Settings['rules']>[string]][] {
    this.ruleKeys.push(field);
    const level = this.choice(field, [...SEVERITIES, 'off']);
    return level ? [[field.name, level]] : [];
  }

  private folderAt(node: Node): string {
    const path = joinPath(this.folder, node.text);
    this.folders.push({ node, path });
    return path;
  }

  /** Patterns as in .gitignore, relative to the file's folder. */
  private patterns(node: Node | undefined): PathTest | undefined {
    if (!node) return undefined;
    const patterns = ignore({ ignorecase: false, allowRelativePaths: true }).add(
      this.strings(node).map(({ text }) => text.replace(/^\.\//, '/')),
    );
    return (path) => patterns.ignores(path.slice(this.folder.length).replace(/^\//, ''));
  }

  private choice<Choice extends string>(node: Node, choices: readonly Choice[]): Choice | undefined {
    return (
      choices.find((choice) => choice === node.text) ??
      this.refuse(node.focus, `Expected ${listed(choices, 'or')}, not ${show(node)}.`)
    );
  }

  private strings(node: Node): Node[] {
    return this.list(node).filter(
      (item) =>
        (item.kind === 'scalar' && !item.isNull) || this.refuse(item.focus, `Expected a path, not ${show(item)}.`),
    );
  }

  private list(node: Node | undefined): readonly Node[] {
    if (node && node.kind !== 'list') this.refuse(node.focus, `Expected a list, not ${show(node)}.`);
    return node?.items ?? [];
  }

  private fields(node: Node): readonly Field[] {
    if (node.kind !== 'map') this.refuse(node.focus, `Expected a mapping, not ${show(node)}.`);
    return node.fields;
  }

  private refuse(at: Span, message: string): undefined {
    this.mistakes.push({ at, message });
    return undefined;
  }
}
