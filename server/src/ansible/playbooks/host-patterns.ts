// Which hosts the `hosts` of a play names, as in `web:&production:!web3`.

/** `names` are a host's own and those of its groups. Undefined for a subscript, which goes by the order of the hosts. */
export function matcherOf(pattern: string): ((names: ReadonlySet<string>) => boolean) | undefined {
  if (/\[|^~/.test(pattern)) return undefined;
  const terms = termsOf(pattern).map((term) => {
    const name = term.replace(/^[!&]/, '');
    const glob = new RegExp(
      `^${name
        .replace(/[^\w*?-]/g, '\\$&')
        .replaceAll('*', '.*')
        .replaceAll('?', '.')}$`,
    );
    const fits = (names: ReadonlySet<string>) =>
      /[*?]/.test(name) ? [...names].some((each) => glob.test(each)) : names.has(name);
    return { sign: term.slice(0, term.length - name.length), fits };
  });
  const plain = terms.filter(({ sign }) => sign === '');
  return (names) =>
    (plain.length === 0 || plain.some(({ fits }) => fits(names))) &&
    terms.every(({ sign, fits }) => sign === '' || fits(names) === (sign === '&'));
}

/** A group or host outside of which the pattern names no host. */
export function groupAround(pattern: string): string {
  const [first = '*', ...others] = termsOf(pattern).filter((term) => !/^[!&]/.test(term));
  return others.length > 0 || /[*?]/.test(first) ? 'all' : first;
}

export const termsOf = (pattern: string): string[] => pattern.split(/[\s,:]+/).filter(Boolean);
