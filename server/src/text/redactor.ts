// The one place that knows what is secret. Messages, excerpts, diffs and views all pass through it.
import { Node } from './tree';
import { isSound, type YamlDocument } from './yaml/document';

export const REDACTED = '[redacted]';

const SECRET_NAME =
  /(pass(word|wd|phrase)?|token|(pull|client|shared|app|api)[-_]?secret|_secret|(private|secret|api|access|certificate|encryption)[-_]?key|_key|key-data|^vault_(?!(version|port|addr|url)$)\w+|^auth|^credentials?)$/i;
const SECRET_KIND = /^\W*secrets?$/i;
const HARMLESS_IN_SECRET =
  /^(apiVersion|kind|type|immutable|metadata\.(name|generateName|namespace|labels\..*|annotations\.(?!kubectl).*))$/;
const GENERATED_SECRET = /^secretGenerator\[\d+\]\.literals/;
const SECRET_POINTER = /^\/(data|stringData)(\/|$)/;
const PATCHES_SECRET = /kind"?: *["']?Secret\b[^]*?[dD]ata"?:|path"?: *["']?\/(data|stringData)\b/;
const KEY_MATERIAL = [
  /-----BEGIN [A-Z\d ]*PRIVATE KEY-----[^]*?(-----END [A-Z\d ]*PRIVATE KEY-----|$)/g,
  // "PRIVATE KEY" in base64, at each of its three alignments, and then encoded twice.
  /(?<![\w+/])[A-Za-z\d+/]*?(UFJJVkFURSBLRV|BSSVZBVEUgS0VZ|QUklWQVRFIEtFW|TFMwdExTMUNSVWRKVGlC(?!RFJW))[A-Za-z\d+/=]*(\s+[A-Za-z\d+/=]{20,})*/g,
  // The base64 of a private key in DER: SEC1, PKCS#8 and PKCS#1.
  /(?<![\w+/])M(HcCAQEEI|I[GH].AgEBB|IG.AgEAMB|C4CAQAwBQ|II..[AQgw]IBA(DAN|AK))[A-Za-z\d+/=]{30,}(\s+[A-Za-z\d+/=]{20,})*/g,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@]+(?=@)/g,
  /(?<=proxy"?[:=] {0,9}["']?[^\s/:@]{1,100}:)[^\s/@]+(?=@)/gi,
  // The files inside an Ignition config, among them keys and the pull secret.
  /(?<="source": ?"data:[^",]{0,80},)[^"]+/g,
];
const ASSIGNED_SECRET =
  /(?<=(?:pass(?:word|wd|phrase)?|token|[-_]secret|pullSecret|_key|key-data|\bvault_\w{1,80}|"auth\\?)"?(?:[ \t]{0,20}=[ \t]{0,20}|: +))(?:"[^"\n]*"|'[^'\n]*'|[^\s#][^\n]*)/gi;
/** An environment variable's value, also where wrong indentation has parted it from its name. */
const NAMED_SECRET = /(?<=(?:pass(?:word|wd|phrase)?|token|_secret|_key)[^\n]{0,4}[\s,-]{1,80}"?value"?:)[^\n]+/gi;
const SHORTEST_RECOGNISABLE_SECRET = 6;

/** Whether a value must not be shown. It errs towards yes, as a misspelt `data` key still holds secrets. */
export function isSecret(node: Node): boolean {
  if (node.kind !== 'scalar') return false;
  const { host } = node.source.embedding ?? {};
  if (host instanceof Node && !isInlinePatch(host) && isSecret(host)) return true;
  if (node.traits?.aliasOf && isSecret(node.traits.aliasOf)) return true;
  const name = node.name === 'value' ? node.parent?.get('name')?.text : node.name;
  if (node.type !== 'boolean' && name !== undefined && SECRET_NAME.test(name)) return true;
  if (name === 'key' && node.parent?.name === 'tls') return true;
  if (node.traits?.tag === '!vault') return true;
  if (isInlinePatch(node) && PATCHES_SECRET.test(node.text)) return true;
  let root = node;
  for (let above = node.parent; above; root = above, above = above.parent) {
    if (above.name === 'pullSecret' && above.field('auths')) return true;
    // A JSON patch does not say what kind of object its data is for.
    if (above.field('op') && SECRET_POINTER.test(above.field('path')?.text ?? '')) return root.name === 'value';
    if (isSecretObject(above)) return !HARMLESS_IN_SECRET.test(node.path.slice(above.path.length).replace(/^\./, ''));
  }
  return (
    (root.field('secretGenerator') !== undefined && GENERATED_SECRET.test(node.path)) ||
    redactKeyMaterial(node.text) !== node.text
  );
}

function isInlinePatch({ name, parent }: Node): boolean {
  return name === 'patch' || parent?.name === 'patchesStrategicMerge';
}

function isSecretObject(map: Node): boolean {
  if (map.field('stringData')) return true;
  const holdsContent = map.field('metadata') ?? map.field('data') ?? map.field('apiVersion');
  const kind = map.field('kind');
  return holdsContent !== undefined && SECRET_KIND.test(kind?.text || kind?.traits?.tag || '');
}

/** Removes what can be told by its form alone: private keys, JSON web tokens and passwords in URLs. */
export function redactKeyMaterial(text: string): string {
  return KEY_MATERIAL.reduce((result, pattern) => result.replace(pattern, REDACTED), text);
}

/** Removes key material from a message, and any secret value of the documents that it speaks of. */
export function redact(message: string, documents: readonly YamlDocument[]): string {
  const secrets = documents.flatMap(secretValuesOf).filter((secret) => message.includes(secret));
  return redactKeyMaterial(secrets.reduce((result, secret) => result.replaceAll(secret, REDACTED), message));
}

const secretValues = new WeakMap<YamlDocument, string[]>();

function secretValuesOf(document: YamlDocument): string[] {
  let values = secretValues.get(document);
  if (values) return values;
  const secrets = secretNodes(document).map(({ text }) => text);
  const decoded = secrets
    .filter((text) => /^[A-Za-z\d+/]+=*$/.test(text))
    .map((text) => Buffer.from(text, 'base64').toString());
  // A value that also names the object is no secret, and hiding it would garble the message.
  const names = document.root?.select('metadata.*').map(({ text }) => text) ?? [];
  values = [...secrets, ...decoded]
    .map((text) => text.trim())
    .filter((text) => text.length >= SHORTEST_RECOGNISABLE_SECRET && !names.some((name) => name.includes(text)));
  secretValues.set(document, values);
  return values;
}

function secretNodes({ root, repeatedKeys }: YamlDocument): Node[] {
  const found: Node[] = [];
  const visit = (node: Node): void => {
    if (isSecret(node)) found.push(node, ...(node.traits?.aliasOf ? [node.traits.aliasOf] : []));
    else if (!node.traits?.aliasOf) node.children.forEach(visit);
  };
  if (root) visit(root);
  for (const { earlier } of repeatedKeys) visit(earlier);
  return found;
}

/** A file's text with every secret character turned into `*`. Offsets and lines stay as they are. */
export function maskedText(text: string, documents: readonly YamlDocument[]): string {
  const ranges: [number, number][] = [];
  const addMatches = (pattern: RegExp, within: string, offset: number) => {
    for (const match of within.matchAll(pattern))
      ranges.push([offset + match.index, offset + match.index + match[0].length]);
  };
  for (const pattern of [...KEY_MATERIAL, NAMED_SECRET]) addMatches(pattern, text, 0);
  if (documents.length === 0) addMatches(ASSIGNED_SECRET, text, 0);
  for (const document of documents) {
    const { text: own, offset } = document.source;
    const isTrusted = isSound(document) && document.root?.kind !== 'scalar';
    const mentionsSecret = /kind"?:[^\w\n]*secret|stringData|secretGenerator/i.test(own);
    // A password that starts with ! or & is read as a tag or an anchor, which lie between the key and the value.
    for (const { keyEnd, start, end } of secretNodes(document))
      ranges.push([offset + (keyEnd < 0 ? start : Math.min(keyEnd + 1, start)), offset + end]);
    if (!isTrusted) addMatches(ASSIGNED_SECRET, own, offset);
    // People keep a Secret's plain value in a comment beside it; and in broken text nothing but a key is sure.
    if (mentionsSecret)
      addMatches(
        isTrusted
          ? /(?<=(?:^|\s)#(?! kubeproof-)).+/gm
          : /(?<=^[ \t-]*[\w./-]+:[ \t]).+|^(?![ \t-]*[\w./-]+:(?:\s|$)|---).+/gm,
        own,
        offset,
      );
  }
  let result = '';
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0])) {
    if (end <= result.length) continue;
    result += text.slice(result.length, start);
    result += text.slice(result.length, end).replace(/\S/g, '*');
  }
  return result + text.slice(result.length);
}
