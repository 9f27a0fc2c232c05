// Version ranges as helm, Flux and Argo CD read them. They share one Go library, which differs a little from npm's.
import { semverLibrary } from '../libraries';

export const isExactVersion = (text: string): boolean => /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/.test(text);

/** The tag with the highest version within a range. An empty range takes any release. */
export function newestInRange(range: string, tags: readonly string[]): string | undefined {
  const { parse, satisfies } = semverLibrary();
  const alternatives = range
    .replaceAll('=>', '>=')
    .replaceAll('=<', '<=')
    .split('||')
    .map((text) => ({
      wanted: text.replace(/!=\s*[^\s,]+|,/g, ' '),
      excluded: [...text.matchAll(/!=\s*([^\s,]+)/g)].map(([, version]) => version!),
      // One bound with a pre-release lets in those of every version, where npm takes only that version's.
      options: { includePrerelease: /[\dxX*]-\w/.test(text) },
    }));
  const matching = tags.flatMap((tag) => {
    // A registry's tag cannot hold a plus sign.
    const version = parse(tag.replace('_', '+'));
    const fits = alternatives.some(
      ({ wanted, excluded, options }) =>
        version && satisfies(version, wanted, options) && !excluded.some((other) => satisfies(version, other, options)),
    );
    return version && fits ? { tag, version } : [];
  });
  return matching.sort((a, b) => b.version.compare(a.version) || b.version.compareBuild(a.version))[0]?.tag;
}
