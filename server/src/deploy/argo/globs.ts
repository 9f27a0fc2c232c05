import { globLibrary } from '../../libraries';

/** With `crossesSlash`, `*` also stands for `/`, as in most of Argo CD's patterns. */
export function globMatcher(pattern: string, crossesSlash: boolean): (text: string) => boolean {
  if (!/[*?[{]/.test(pattern)) return (text) => text === pattern;
  // The library knows paths only, so a slash that `*` may cross is given to it as an ordinary character.
  const prepared = (text: string) => (crossesSlash ? text.replaceAll('/', '\u2215') : text);
  const matches = globLibrary().picomatch(prepared(pattern), { dot: true, nonegate: true, noextglob: true });
  return (text) => (text === '' ? pattern === '*' : matches(prepared(text)));
}
