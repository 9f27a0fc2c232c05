// Part of the baseline format, version 1: a fingerprint hashes a line that is masked exactly so. A change here brings
// accepted findings back. What output may show is decided in text/redactor.
import { KEY_MATERIAL } from '../../text/redactor/forms';
import { Node } from '../../text/tree';
import { isSound, type YamlDocument } from '../../text/yaml/document';

const SECRET_NAME =
  /(pass(word|wd|phrase)?|token|(pull|client|shared|app|api)[-_]?secret|_secret|(private|secret|api|access|certificate|encryption)[-_]?key|_key|key-data|^vault_(?!(version|port|addr|url)$)\w+|^auth|^credentials?)$/i;
const SECRET_KIND = /^\W*secrets?$/i;
const HARMLESS_IN_SECRET =
  /^(apiVersion|kind|type|immutable|metadata\.(name|generateName|namespace|labels\..*|annotations\.(?!kubectl).*))$/;
const GENERATED_SECRET = /^secretGenerator\[\d+\]\.literals/;
const SECRET_POINTER = /^\/(data|stringData)(\/|$)/;
const PATCHES_SECRET = /kind"?: *["']?Secret\b[^]*?[dD]ata"?:|path"?: *["']?\/(data|stringData)\b/;
const ASSIGNED_SECRET =
  /(?<=(?:pass(?:word|wd|phrase)?|token|[-_]secret|pullSecret|_key|key-data|\bvault_\w{1,80}|"auth\\?)"?(?:[ \t]{0,20}=[ \t]{0,20}|: +))(?:"[^"\n]*"|'[^'\n]*'|[^\s#][^\n]*)/gi;
/** An environment variable's value, also where wrong indentation has parted it from its name. */
const NAMED_SECRET = /(?<=(?:pass(?:word|wd|phrase)?|token|_secret|_key)[^\n]{0,4}[\s,-]{1,80}"?value"?:)[^\n]+/gi;

export function maskedForFingerprints(text: string, documents: readonly YamlDocument[]): string {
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

function isSecret(node: Node): boolean {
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
    KEY_MATERIAL.some((pattern) => node.text.search(pattern) >= 0)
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
