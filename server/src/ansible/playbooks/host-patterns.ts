// Which hosts the `hosts` of a play names, as in `web:&production:!web3`.
import { append } from '../../util/grouping';
import { rememberEach } from '../../util/memo';
import { GroupTree } from '../inventory/groups';

export const termsOf = (pattern: string): string[] => pattern.split(/[\s,:]+/).filter(Boolean);

/** In the order of the inventory. Undefined for a regular expression, and for a subscript, which goes by position. */
export function hostsMatching(tree: GroupTree, pattern: string): string[] | undefined {
  if (/[[~]/.test(pattern)) return undefined;
  const terms = termsOf(pattern);
  const hostsOf = (sign: '&' | '!') =>
    terms.filter((term) => term.startsWith(sign)).map((term) => new Set(hostsNamed(tree, [term.slice(1)])));
  const [required, excluded] = [hostsOf('&'), hostsOf('!')];
  const plain = terms.filter((term) => !/^[!&]/.test(term));
  return hostsNamed(tree, plain.length > 0 ? plain : ['all']).filter(
    (host) => required.every((hosts) => hosts.has(host)) && !excluded.some((hosts) => hosts.has(host)),
  );
}

/** Each term is the name of a host or a group, perhaps with wildcards. */
function hostsNamed(tree: GroupTree, terms: readonly string[]): string[] {
  const byName = hostsByName(tree);
  if (terms.length === 1 && !/[*?]/.test(terms[0]!)) return byName.get(terms[0]!) ?? [];
  const escaped = terms.map((term) => term.replace(/[^\w*?-]/g, '\\$&'));
  const glob = new RegExp(`^(${escaped.join('|').replaceAll('*', '.*').replaceAll('?', '.')})$`);
  const found = new Set([...byName].flatMap(([name, hosts]) => (glob.test(name) ? hosts : [])));
  return [...tree.hosts.keys()].filter((name) => found.has(name));
}

/** By their own names and those of their groups. */
const hostsByName = rememberEach((tree: GroupTree) => {
  const byName = new Map<string, string[]>();
  for (const host of tree.hosts.values())
    for (const name of tree.groupsOf(host).add(host.name)) append(byName, name, host.name);
  return byName;
});
