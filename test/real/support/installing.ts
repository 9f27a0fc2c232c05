import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../../scripts/lib/programs';
import { git, commit, repositoryWith } from '../../support/git';

/** Without what `npm run` adds, and without our tools on PATH. Packages come from npm's cache where it has them. */
export const USER_ENV: NodeJS.ProcessEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache)$)/.test(name)),
  ),
  PATH: process.env.PATH!.replace(/[^:]*node_modules\/\.bin:/g, ''),
  npm_config_prefer_offline: 'true',
};

/** A repository with the project's files as they are now, and nothing installed or built. */
export function freshCheckout() {
  const folder = repositoryWith({});
  for (const name of git(ROOT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0'))
    if (name && existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(folder, name));
  return commit(folder);
}

/** The first block of YAML under a heading of docs/ci.md. */
export function recipe(heading) {
  const [, section] = readFileSync(join(ROOT, 'docs/ci.md'), 'utf8').split(`\n## ${heading}\n`);
  return /```yaml\n(.*?)```/s.exec(section)![1];
}

/** It is sound if its field is `data`. */
export const configMap = (name, field) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\n${field}: {}\n`;
