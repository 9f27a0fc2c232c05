// Runs the user's `helm template`. No shell is involved, and nothing in a repository can add an argument.
import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { ASSUMED_NAMESPACE, type HelmRun } from '../deploy/helm/rendered';
import { joinPath, relativePath } from '../project/paths';
import { builtInKinds } from '../schema/pack';
import type { Disk } from './disk';

export const DEFAULT_HELM_SECONDS = 30;
const LONGEST_OUTPUT = 64 * 2 ** 20;

export interface HelmOptions {
  readonly program: string;
  /** Absolute paths, in rising precedence. */
  readonly valuesFiles: readonly string[];
  readonly seconds: number;
  readonly kubernetesVersion: string;
  readonly signal?: AbortSignal;
}

/** helm itself is missing or too old, so no chart can be rendered. */
export class HelmUnavailable extends Error {}

/** Those of some names that a chart has, within the workspace. */
export function valuesFilesIn(disk: Disk, chart: string, names: readonly string[]): string[] {
  const paths = names.filter((name) => !name.startsWith('/')).map((name) => joinPath(chart, name));
  return paths.filter((path) => typeof disk.read(path) === 'string');
}

export async function renderChart(disk: Disk, chart: string, options: HelmOptions): Promise<HelmRun> {
  const hasChosenValues = options.valuesFiles.length > 0;
  const link = linkLeadingOut(disk, chart, new Set());
  if (link !== undefined)
    return {
      output: '',
      hasChosenValues,
      obstacle: `the link ${relativePath(chart, link)} leads out of the workspace`,
    };
  // helm reads --values as CSV, and downloads the remote references of a chart's schema unless told to skip it.
  const values = options.valuesFiles.map((path) => `--values="${path.replaceAll('"', '""')}"`);
  const args = [
    'template',
    '--skip-schema-validation',
    `--namespace=${ASSUMED_NAMESPACE}`,
    ...capabilitiesOf(options.kubernetesVersion),
    ...values,
  ];
  const run = await runHelm([...args, '--', 'release-name', chart], options);
  // Only with --debug does helm print the text that it could not parse.
  const debugged = run.error?.includes('YAML parse error on')
    ? await runHelm([...args, '--debug', '--', 'release-name', chart], options)
    : run;
  return { ...run, output: debugged.output, hasChosenValues };
}

/** Without a cluster, helm knows only some of the API versions that a chart may ask for. */
function capabilitiesOf(release: string): string[] {
  const served = builtInKinds()
    .filter(({ servedIn }) => servedIn.includes(release))
    .flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]);
  return [`--kube-version=${release}.0`, `--api-versions=${[...new Set(served)].join(',')}`];
}

function runHelm(args: string[], { program, seconds, signal }: HelmOptions): Promise<Omit<HelmRun, 'hasChosenValues'>> {
  // Not in the repository: Windows, and a relative entry of PATH, would look there for the program.
  const options = {
    cwd: homedir(),
    timeout: seconds * 1000,
    killSignal: 'SIGKILL',
    maxBuffer: LONGEST_OUTPUT,
    signal,
    windowsHide: true,
  } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, options, (failure, output, errors) => {
      const code: unknown = failure?.code;
      if (!failure) resolve({ output });
      else if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER')
        resolve({ output: '', obstacle: `helm printed more than ${LONGEST_OUTPUT / 2 ** 20} MiB` });
      else if (signal?.aborted || failure.killed)
        resolve({ output: '', obstacle: `helm took longer than ${seconds} s` });
      else if (typeof code === 'string')
        reject(new HelmUnavailable(`${program} cannot be run (${code}); install Helm 3.16 or later`));
      else if (errors.startsWith('Error: unknown flag: --skip-schema-validation'))
        reject(new HelmUnavailable(`${program} is too old; install Helm 3.16 or later`));
      else if (/^Error: /m.test(errors))
        resolve({ output, error: errors.slice(errors.search(/^Error: /m) + 'Error: '.length) });
      else resolve({ output: '', obstacle: `helm ended with ${failure.code ?? failure.signal}` });
    });
    child.stdin?.end();
  });
}

/** helm follows every link in a chart, and a template can print what it finds there. */
function linkLeadingOut(disk: Disk, folder: string, seen: Set<string>): string | undefined {
  const real = disk.resolve(folder);
  if (real === undefined) return folder;
  if (seen.has(real)) return undefined;
  seen.add(real);
  for (const entry of entriesOf(real)) {
    const found =
      entry.isDirectory() || entry.isSymbolicLink() ? linkLeadingOut(disk, `${folder}/${entry.name}`, seen) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}

function entriesOf(path: string) {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch {
    // It is a link to a file, or a folder that helm cannot read either.
    return [];
  }
}
