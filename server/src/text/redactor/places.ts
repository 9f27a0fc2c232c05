// How far a value can be trusted to be harmless, by where it stands. Names may be misspelt and levels wrong.
import { remember } from '../../util/memo';
import { editDistance } from '../../util/similar';
import { Node } from '../tree';

/** Each level hides what the ones before it hide. */
export const enum Level {
  /** It names something. Only credentials of a known form are hidden. */
  Name,
  /** Also words that look random. */
  Ordinary,
  /** Anything may be kept here, so only words of an evident form are shown. */
  FreeForm,
  /** Only certificates and variables are shown. */
  Secret,
}

const SECRET_WORD =
  /(pass(words?|wd|phrase|code)|secrets?|tokens?|(api|access|private|auth)key)$|^(\w{0,6}pass|pas|pwd?|pswd?|pin|psk|salt|dsn|auths?|authorization|bearer|cookie|creds?|credentials?|hmac|pat|seed|userdata)$/;
const OFTEN_MISSPELT = ['password', 'passwd', 'passphrase', 'secret', 'token'];
const NAMING_WORD =
  /^(names?|namespaces?|kinds?|versions?|groups?|types?|refs?|selector|labels|image|repository|registry|tag|chart|hosts?|hostnames?|domain|(sub)?paths?|file|dir|ports?|protocol|policy|modes?|class|operator|effect|strategy|schedule|expr|expression|rule|from|metadata)$/;
/** After a secret word, these make it a setting about the secret. */
const SETTING_WORD =
  /^(enabled?|seconds|ttl|length|size|algorithm|encoding|methods?|provider|usages?|store|template|generator|url|endpoint|timeout|addr|resources|authentication|webhook)$/;
/** Keys of maps and of labels, and Secrets that are referred to. */
const REFERENCE =
  /(topology|label|public|pub|ssh|match|sort|cache|values)[-_]?keys?$|^existing|(tls|ca|cert|imagePull|from)[-_]?secrets?$|[a-z]\.[a-z]+\/.*secret$/i;
/** A list of Kubernetes' own names, or an option that gives one. */
const COMPONENT_LIST = /^[\w-]*(admission[-_]plugins|feature[-_]gates)(=[\w:=,]*)?$/;
const FREE_FORM =
  /^(data|binaryData|args?|commands?|literals|substitute|content|script|options|parameters)$|(env|envs|vars|environment|args|headers|commands)$/i;
const SECRET_HEADER = /^(apiVersion|kind|type|immutable|metadata)$/i;

/** What a key, a variable or an option says of its value, if anything. */
export const levelOfName = remember((name): Level | undefined => {
  const words = (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
  const last = words.at(-1) ?? '';
  if (COMPONENT_LIST.test(name)) return Level.Ordinary;
  if (NAMING_WORD.test(last) || REFERENCE.test(name)) return Level.Name;
  if (SETTING_WORD.test(last)) return undefined;
  const isKey =
    words.length > 1 && /^(key|keys|kye|key data)$/.test(last === 'data' ? words.slice(-2).join(' ') : last);
  return isKey || name.startsWith('vault_') || words.some(isSecretWord) ? Level.Secret : undefined;
});

function isSecretWord(word: string): boolean {
  return SECRET_WORD.test(word) || (word.length > 3 && OFTEN_MISSPELT.some((meant) => isNear(word, meant, 1)));
}

function isNear(word: string, meant: string, slips: number): boolean {
  return Math.abs(word.length - meant.length) <= slips && editDistance(word.toLowerCase(), meant, slips) <= slips;
}

/** Whether text that gives no reliable tree may hold a Secret. */
export function mentionsSecret(text: string): boolean {
  const kinds = [...text.matchAll(/\bkind"?\s*[:=][^\w\n]*(\w+)/gi)].map(([, kind]) => kind!);
  return (
    kinds.some(isSecretKind) ||
    /string_?Data|secretGenerator|path"?: *["']?\/data\b/i.test(text) ||
    (/^"?data"?:/m.test(text) && !kinds.includes('ConfigMap'))
  );
}

const isSecretKind = remember((kind) => isNear(kind.replace(/\W/g, ''), 'secret', 2));

/** The level of a value where it is written. */
export function levelOf(node: Node): Level {
  const { parent, source, traits } = node;
  const host = source.embedding?.host;
  // A document that is one word may be a password file.
  let own =
    node.kind === 'scalar' && !traits?.derived ? Level.Secret : (levelOfName(node.name ?? '') ?? Level.Ordinary);
  // A patch or a replacement may have given it another key than the one that it is written under.
  const written =
    node.keyStart < 0 && node.name !== undefined && parent?.children.find(({ start }) => start === node.start);
  if (parent) own = levelBelow(parent, levelOf(parent), written || node);
  else if (host instanceof Node) own = levelOf(host);
  return traits?.aliasOf ? Math.max(own, levelOf(traits.aliasOf)) : own;
}

/** The level of a member of a collection whose own level is `above`. */
export function levelBelow(parent: Node, above: Level, node: Node): Level {
  const { name } = node;
  if (above === Level.Secret || node.traits?.tag === '!vault') return Level.Secret;
  if (name === undefined && isComponentList(parent, node)) return Level.Ordinary;
  if (name === undefined) return followsSecretOption(parent, node) ? Level.Secret : above;
  if (holdsSecretData(parent, name)) return Level.Secret;
  const inherited = Math.max(above, Level.Ordinary);
  // In a schema, a key is the name of a field that it describes.
  if (parent.name === 'properties' && node.kind === 'map') return inherited;
  const isValue = isNear(name, 'value', 1) || (name === 'valueFrom' && node.kind === 'scalar');
  const label = isValue ? labelOfValue(parent) : undefined;
  if (label !== undefined)
    return /^\/(data|stringData)\b/.test(label) || levelOfName(label) === Level.Secret
      ? Level.Secret
      : (levelOfName(label) ?? Level.FreeForm);
  if (name === 'key') return levelOfKey(parent, inherited);
  const named = levelOfName(name);
  if (named === Level.Secret && node.kind === 'scalar') return Level.Secret;
  if (named === Level.Secret || FREE_FORM.test(name)) return Level.FreeForm;
  if (name === 'metadata' && isSecretObject(parent)) return Level.FreeForm;
  if (/^values(Object|Inline)?$/.test(name) && node.kind !== 'list') return Level.FreeForm;
  return named ?? inherited;
}

function isSecretObject(map: Node): boolean {
  const kind = map.field('kind') ?? map.field('Kind');
  if (!kind) return map.field('stringData') !== undefined;
  // A reference to a Secret has a name beside its kind, and no content.
  return isSecretKind(kind.text || kind.traits?.tag || '') && (!map.field('name') || !map.parent);
}

function holdsSecretData(map: Node, name: string): boolean {
  if (name.length > 8 && isNear(name, 'stringdata', 2)) return true;
  if (name === 'data' && (!map.parent || map.field('kind')) && map.field('kind')?.text !== 'ConfigMap') return true;
  if (map.parent?.name === 'secretGenerator' || isNear(map.parent?.name ?? '', 'secretgenerator', 2))
    return !/^(name|namespace|type|behavior|options|files|envs?)$/.test(name);
  return !SECRET_HEADER.test(name) && isSecretObject(map);
}

/** What a `value` is the value of: a variable or header, or the path of a JSON patch. */
function labelOfValue(map: Node): string | undefined {
  return (map.field('name') ?? (map.field('op') && map.field('path')))?.text;
}

/** A `key` picks an entry when something beside it says of what. */
function levelOfKey(map: Node, inherited: Level): Level {
  if (['name', 'path', 'operator', 'effect', 'property'].some((name) => map.field(name))) return Level.Name;
  if (/(Ref|Selector)$/.test(map.name ?? '')) return Level.Name;
  return map.name === 'tls' ? Level.Secret : Math.max(inherited, Level.FreeForm);
}

function isComponentList(list: Node, item: Node): boolean {
  if (item.kind !== 'scalar' || !/^(args|command)$/.test(list.name ?? '')) return false;
  const option = item.text.startsWith('--') ? item.text : list.children[list.children.indexOf(item) - 1]?.text;
  return COMPONENT_LIST.test(option ?? '') && (option === item.text || !option!.includes('='));
}

function followsSecretOption(list: Node, item: Node): boolean {
  if (item.kind !== 'scalar' || item.text.startsWith('--') || !FREE_FORM.test(list.name ?? '')) return false;
  const before = list.children[list.children.indexOf(item) - 1]?.text ?? '';
  return /^-[\w.-]+$/.test(before) && levelOfName(before) === Level.Secret;
}
