// The addresses of what lies in other repositories.

/** An address as it may be shown or stored: without its login, and without parameters that may hold a token. */
export function withoutCredentials(address: string): string {
  const [, place = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(address)!;
  const kept = query.split('&').filter((parameter) => /^(ref|version)=/.test(parameter));
  // A path may hold an @ too, but a password with a slash in it follows a colon.
  const bare = place.replace(/\/\/(?:[^/]*|[^/]*:(?!\d+\/).*)@/s, '//').replace(/^[^/@]*:[^/@]*@/, '');
  return kept.length > 0 ? `${bare}?${kept.join('&')}` : bare;
}

/** A folder or file in a git repository. */
export interface GitAddress {
  readonly url: string;
  readonly path: string;
  /** Empty for the default branch. */
  readonly ref: string;
}

/** Where Kustomize takes the repository to end: after `_git/NAME`, at `//`, after `.git`, or after two segments. */
const REPOSITORY_ENDS = [/^(.*?_git\/[^/]+)(.*)$/, /^(.+?)\/\/(.*)$/, /^(.*?\.git)(\/.*)?$/, /^([^/]+\/[^/]+)(.*)$/];

/** Undefined if a remote entry of a kustomization cannot mean a git repository. */
export function gitAddressOf(entry: string): GitAddress | undefined {
  const [place = '', query] = entry
    .replace(/^git::/i, '')
    .replace(/^github\.com[:/]/i, 'https://github.com/')
    .replace(/^([\w.-]+@github\.com)\//i, '$1:')
    .split('?');
  const [, host, rest = ''] = /^([a-z+]+:\/\/[^/]*\/|[\w.-]+@[\w.-]+:)(.*)$/i.exec(place) ?? [];
  const [, repository, path = ''] = REPOSITORY_ENDS.map((end) => end.exec(rest)).find(Boolean) ?? [];
  if (host === undefined || repository === undefined) return undefined;
  const parameters = new URLSearchParams(query);
  const ref = parameters.get('ref') || parameters.get('version') || '';
  return { url: host + repository, path: path.replace(/^\/+|\/+$/g, ''), ref };
}
