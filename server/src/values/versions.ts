/** Orders dotted release numbers such as `1.9` and `v1.30.2`. Parts that one lacks count as 0. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [partsOf(a), partsOf(b)];
  for (let i = 0; i < Math.max(left.length, right.length); i++) {
    const difference = (left[i] ?? 0) - (right[i] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

/** `v1.30.2` gives `1.30`; text that is no release number gives undefined. */
export function minorVersion(version: string): string | undefined {
  return /^v?(\d+\.\d+)(\.\d+([-+][\w.+-]+)?)?$/.exec(version)?.[1];
}

function partsOf(version: string): number[] {
  return version
    .replace(/^v/, '')
    .split('.')
    .map((part) => parseInt(part, 10) || 0);
}
