// Runs a built Kubeproof on a folder, as a user's script would.
import { execFile, spawnSync } from 'node:child_process';

export interface ReportedFinding {
  readonly rule: string;
  readonly severity: string;
  readonly message: string;
  readonly file: string;
  readonly range: { readonly start: { readonly line: number } };
  readonly fixes: readonly { readonly title: string; readonly safe: boolean }[];
}

export function findingsOf(program: string, folder: string, flags: readonly string[] = []): ReportedFinding[] {
  const { stdout, stderr, error } = spawnSync(process.execPath, [program, 'check', '--format', 'json', ...flags], {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  return parseReport(stdout, `${program} gave no report in ${folder}: ${error?.message ?? stderr}`);
}

/** As findingsOf, so that several can run at once. */
export async function findingsLater(
  program: string,
  folder: string,
  flags: readonly string[],
  env: NodeJS.ProcessEnv,
): Promise<ReportedFinding[]> {
  const [stdout, stderr] = await new Promise<[string, string]>((resolve) => {
    const args = [program, 'check', '--format', 'json', ...flags];
    execFile(process.execPath, args, { cwd: folder, env, maxBuffer: 2 ** 30 }, (_error, ...output) => resolve(output));
  });
  return parseReport(stdout, `${program} gave no report in ${folder}: ${stderr}`);
}

function parseReport(stdout: string, failure: string): ReportedFinding[] {
  if (!stdout) throw new Error(failure);
  return (JSON.parse(stdout) as { findings: ReportedFinding[] }).findings;
}

/** Those of `wanted` that `present` lacks. Equal findings count one by one. */
export function missingFrom(
  present: readonly ReportedFinding[],
  wanted: readonly ReportedFinding[],
  identity: (finding: ReportedFinding) => string,
): ReportedFinding[] {
  const counts = new Map<string, number>();
  for (const key of present.map(identity)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return wanted.filter((finding) => {
    const left = counts.get(identity(finding)) ?? 0;
    counts.set(identity(finding), left - 1);
    return left <= 0;
  });
}
