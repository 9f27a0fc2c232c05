// Asks the real programs of one release. All but the API server run only with --help or --version.
import { spawnSync } from 'node:child_process';
import type { Component, State } from '../../server/src/kubernetes/components/table-format';
import { startApiServer, type ServerRelease } from '../lib/api-server';
import { program } from '../lib/programs';

function outputOf(release: ServerRelease, component: Component, ...args: string[]): string {
  const { stdout, stderr, error } = spawnSync(program(`kubernetes-${release}`, component), args, { encoding: 'utf8' });
  if (error) throw error;
  return stdout + stderr;
}

const namesIn = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, name]) => name!);

/** The help leaves out hidden flags, and gates that are stable or deprecated. */
export function helpOf(release: ServerRelease, component: Component) {
  const help = outputOf(release, component, '--help');
  const plugins = /--enable-admission-plugins .*list of admission plugins: ([\w, ]+)\./.exec(help)?.[1];
  return {
    flags: namesIn(help, /^ {2}(?:-\w,| {3}) --([\w-]+)/gm).map((name) => name.replaceAll('_', '-')),
    gates: namesIn(help, /^\s+(?:kube:)?(\w+)=true\|false \(/gm),
    plugins: plugins?.split(', ') ?? [],
  };
}

export function takesFlag(release: ServerRelease, component: Component, flag: string): boolean {
  return !outputOf(release, component, `--${flag}=1`, '--help').includes(`unknown flag: --${flag}`);
}

export function stateOfGate(release: ServerRelease, gate: string, value: boolean): State {
  const output = outputOf(release, 'kube-apiserver', `--feature-gates=${gate}=${value}`, '--version');
  if (output.includes('unrecognized feature gate')) return '-';
  return output.includes('feature is locked to') ? (value ? 'F' : 'T') : 'y';
}

/** Every gate with its default, as a running API server reports them. */
export async function gatesInMetrics(release: ServerRelease): Promise<Map<string, boolean>> {
  const server = await startApiServer(release);
  const { text } = await server.call('GET', '/metrics').finally(() => server.stop());
  const rows = text.matchAll(/^kubernetes_feature_enabled\{name="(\w+)".*\} (\d)$/gm);
  return new Map([...rows].map(([, name, value]) => [name!, value === '1']));
}
