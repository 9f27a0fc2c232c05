// Installs the real programs that tests and generators ask, into the ignored folder .tools.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const ROOT = join(__dirname, '..', '..');

/** conda-forge packages, by the folder that they go into. */
const TOOLSETS = {
  'kubernetes-1.29': ['kubernetes-server=1.29.4', 'etcd'],
  'kubernetes-1.30': ['kubernetes-server=1.30.3', 'etcd'],
  'kubernetes-1.31': ['kubernetes-server=1.31.4', 'etcd'],
  'kubernetes-1.32': ['kubernetes-server=1.32.3', 'etcd'],
  'kubernetes-1.33': ['kubernetes-server=1.33.4', 'etcd'],
  'kubernetes-1.34': ['kubernetes-server=1.34.3', 'kubernetes-client=1.34.3', 'etcd'],
  renderers: ['kubernetes-helm=4.2', 'kustomize=5.8'],
  flux: ['flux=2.8'],
  'code-server': ['code-server=4.114'],
  go: ['go-nocgo=1.25'],
  neovim: ['nvim=0.12'],
  hooks: ['actionlint=1.7', 'shellcheck', 'pre-commit=4.7'],
  'node-22': ['nodejs=22'],
  ansible: ['ansible-core=2.16'],
};

export type Toolset = keyof typeof TOOLSETS;

/** The folder with a toolset's programs, which are installed first if need be. */
export function binFolder(toolset: Toolset): string {
  const prefix = join(ROOT, '.tools', toolset);
  if (existsSync(join(prefix, 'bin'))) return join(prefix, 'bin');
  const packages = TOOLSETS[toolset].join(' ');
  if (!onPath('micromamba'))
    throw new Error(`Cannot install ${packages}: micromamba is not on PATH. Install micromamba, then run this again.`);
  console.error(`Installing ${packages} from conda-forge`);
  const run = spawnSync(
    'micromamba',
    ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', ...TOOLSETS[toolset]],
    { encoding: 'utf8' },
  );
  if (run.status === 0) return join(prefix, 'bin');
  rmSync(prefix, { recursive: true, force: true });
  throw new Error(`Cannot install ${packages} from conda-forge:\n${run.stderr || run.stdout}`);
}

export function program(toolset: Toolset, name: string): string {
  return join(binFolder(toolset), name);
}

/** The environment with a toolset first on PATH. */
export function environmentWith(toolset: Toolset): NodeJS.ProcessEnv {
  return { ...process.env, PATH: `${binFolder(toolset)}${delimiter}${process.env.PATH}` };
}

/** $CHROMIUM, else the one on PATH, else Debian's, which only root can install. */
export function chromium(): string {
  const find = () => process.env.CHROMIUM ?? onPath('chromium') ?? onPath('chromium-browser');
  if (!find() && process.getuid?.() === 0 && onPath('apt-get')) {
    console.error('Installing chromium with apt-get');
    const options = { stdio: 'ignore', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } } as const;
    for (const args of [['update'], ['install', '--yes', 'chromium']]) spawnSync('apt-get', args, options);
  }
  const found = find();
  if (!found)
    throw new Error('Cannot install Chromium. Run "sudo apt-get install chromium", or set CHROMIUM to its path.');
  return found;
}

/**
 * The one on PATH, else Debian's. Its package is only unpacked: installing it would start a registry that listens on every
 * address, and again at each boot.
 */
export function dockerRegistry(): string {
  const folder = join(ROOT, '.tools', 'docker-registry');
  const found = onPath('docker-registry') ?? join(folder, 'usr/bin/docker-registry');
  if (!existsSync(found) && onPath('apt-get')) {
    console.error('Unpacking docker-registry with apt-get');
    mkdirSync(folder, { recursive: true });
    const run = (name: string, ...args: string[]) =>
      spawnSync(name, args, { cwd: folder, stdio: 'ignore' }).status === 0;
    const fetch = () => run('apt-get', 'download', 'docker-registry');
    if (fetch() || (run('apt-get', 'update') && fetch()))
      run(
        'dpkg-deb',
        '--extract',
        readdirSync(folder).find((name) => name.endsWith('.deb'))!,
        '.',
      );
  }
  if (!existsSync(found))
    throw new Error('Cannot get docker-registry from Debian. Put it on PATH, then run this again.');
  return found;
}

function onPath(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}
