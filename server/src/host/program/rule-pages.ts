import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unlessItFails } from '../attempt';
import { cacheFolder } from '../cache/folder';
import { isSingleExecutable, readDistFile } from './dist-files';

const unpacked = new Set<string>();

/** The build puts a page for each rule beside the bundle. The single executable unpacks it into the cache. */
export function rulePagePath(id: string): string {
  const name = `rules/${id}.md`;
  if (!isSingleExecutable) return join(__dirname, name);
  const path = join(cacheFolder(), name);
  if (unpacked.has(id)) return path;
  unpacked.add(id);
  // A cache that cannot be written costs the link, not the finding.
  unlessItFails(() => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, readDistFile(name) ?? '');
  });
  return path;
}
