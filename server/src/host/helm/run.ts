// Runs the user's `helm template`. No shell is involved, and nothing in a repository can add an argument.
import { execFile, spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { ASSUMED_NAMESPACE, type HelmRun } from '../../deploy/helm/chart/rendered';
import type { Rendering } from '../../deploy/helm/store';
import { joinPath, relativePath } from '../../project/paths';
import { builtInKinds } from '../../schema/pack';
import { unlessItFails } from '../attempt';
import type { Disk } from '../files/disk';

export const DEFAULT_HELM_SECONDS = 30;
const LONGEST_OUTPUT = 64 * 2 ** 20;

export interface HelmProgram {
  readonly program: string;
  readonly seconds: number;
  readonly signal?: AbortSignal;
}

export interface HelmOptions extends HelmProgram {
  /** Absolute paths, in rising precedence. */
  readonly valuesFiles: readonly string[];
  readonly kubernetesVersion: string;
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
  const obstacle = obstacleIn(disk, chart);
  if (obstacle !== undefined) return { output: '', hasChosenValues, obstacle };
  // helm reads --values as CSV.
  const values = options.valuesFiles.map((path) => `--values="${path.replaceAll('"', '""')}"`);
  const args = [...templateArguments(ASSUMED_NAMESPACE, options.kubernetesVersion), ...values];
  const run = await runHelm([...args, '--', 'release-name', chart], options);
  // Only with --debug does helm print the text that it could not parse.
  const debugged = run.error?.includes('YAML parse error on')
    ? await runHelm([...args, '--debug', '--', 'release-name', chart], options)
    : run;
  return { ...run, output: debugged.output, hasChosenValues };
}

export function templateArguments(namespace: string, release: string, furtherApis: readonly string[] = []): string[] {
  // Without a cluster, helm knows only some of the API versions that a chart may ask for.
  const served = builtInKinds()
    .filter(({ servedIn }) => servedIn.includes(release))
    .flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]);
  return [
    'template',
    // Else helm downloads the remote references of a chart's schema.
    '--skip-schema-validation',
    `--namespace=${namespace}`,
    `--kube-version=${release}.0`,
    `--api-versions=${[...new Set([...served, ...furtherApis])].join(',')}`,
  ];
}

export async function runHelm(args: string[], helm: HelmProgram, input = ''): Promise<Rendering> {
  const ending = await new Promise<Ending>((resolve) => {
    const options = { ...optionsFor(helm), signal: helm.signal };
    const child = execFile(helm.program, args, options, (failure, output, errors) => {
      const isTimedOut = failure?.killed && typeof failure.code !== 'string';
      resolve({ code: isTimedOut ? 'ETIMEDOUT' : failure ? failure.code : 0, output, errors });
    });
    // helm may end before it reads.
    child.stdin?.on('error', () => {}).end(input);
  });
  return renderingFrom(ending, helm);
}

export function runHelmSync(args: string[], helm: HelmProgram, input = ''): Rendering {
  const { error, status, stdout, stderr } = spawnSync(helm.program, args, { ...optionsFor(helm), input });
  const code = (error as NodeJS.ErrnoException | undefined)?.code;
  const hasRun = code === undefined || code === 'EPIPE';
  return renderingFrom({ code: hasRun ? status : code, output: stdout, errors: stderr }, helm);
}

interface Ending {
  /** The exit status, or the system's name for what went wrong. */
  readonly code: number | string | null | undefined;
  readonly output: string;
  readonly errors: string;
}

function optionsFor({ seconds }: HelmProgram) {
  // Not in the repository: Windows, and a relative entry of PATH, would look there for the program.
  return {
    cwd: homedir(),
    // helm is so short-lived that collecting garbage at Go's usual pace takes a third of its time.
    env: { GOGC: '400', ...process.env },
    timeout: seconds * 1000,
    killSignal: 'SIGKILL',
    maxBuffer: LONGEST_OUTPUT,
    encoding: 'utf8',
    windowsHide: true,
  } as const;
}

function renderingFrom({ code, output, errors }: Ending, { program, seconds }: HelmProgram): Rendering {
  if (code === 0) return { output };
  if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER' || code === 'ENOBUFS')
    return { output: '', obstacle: `helm printed more than ${LONGEST_OUTPUT / 2 ** 20} MiB` };
  if (code === 'ETIMEDOUT' || code === 'ABORT_ERR')
    return { output: '', obstacle: `helm took longer than ${seconds} s` };
  if (typeof code === 'string')
    throw new HelmUnavailable(`${program} cannot be run (${code}); install Helm 3.16 or later`);
  if (errors.startsWith('Error: unknown flag: --skip-schema-validation'))
    throw new HelmUnavailable(`${program} is too old; install Helm 3.16 or later`);
  const start = errors.search(/^Error: /m);
  return start < 0
    ? { output: '', obstacle: `helm ended with ${code ?? 'a signal'}` }
    : { output, error: errors.slice(start + 'Error: '.length) };
}

export function obstacleIn(disk: Disk, chart: string): string | undefined {
  const link = linkLeadingOut(disk, chart, new Set());
  return link === undefined ? undefined : `the link ${relativePath(chart, link)} leads out of the workspace`;
}

/** helm follows every link in a chart, and a template can print what it finds there. */
function linkLeadingOut(disk: Disk, folder: string, seen: Set<string>): string | undefined {
  const real = disk.resolve(folder);
  if (real === undefined) return folder;
  if (seen.has(real)) return undefined;
  seen.add(real);
  // It may be a link to a file, or a folder that helm cannot read either.
  for (const entry of unlessItFails(() => readdirSync(real, { withFileTypes: true })) ?? []) {
    const found =
      entry.isDirectory() || entry.isSymbolicLink() ? linkLeadingOut(disk, `${folder}/${entry.name}`, seen) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}
