import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith, writeFiles } from './cli';

export function git(cwd, ...args) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgSign=false'];
  return execFileSync('git', [...identity, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** Lays files over a folder; one whose text is null is deleted. */
export function change(folder, files) {
  for (const [name, text] of Object.entries(files))
    if (text === null) rmSync(join(folder, name), { recursive: true });
    else writeFiles(folder, { [name]: text });
  return folder;
}

export function commit(folder, files = {}) {
  git(change(folder, files), 'add', '--all');
  git(folder, 'commit', '--allow-empty', '--message=A change');
  return folder;
}

/** A repository with one commit on main. */
export function repositoryWith(files) {
  const folder = folderWith();
  git(folder, 'init', '--initial-branch=main');
  return commit(folder, files);
}
