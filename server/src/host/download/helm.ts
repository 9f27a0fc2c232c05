// Chart archives from chart repositories and registries, pulled with the user's helm.
import { readdirSync } from 'node:fs';
import type { ChartPin } from '../../deploy/helm/release/model';
import { quote } from '../../text/wording';
import { isExactVersion } from '../../values/version-ranges';
import { checked, checkedHost } from './addresses';
import { Refusal, type Job } from './job';
import { isLoopback, referenceIn } from './registry';
import { runProgram } from './run-program';

/** An archive in a folder of the run. */
export interface Pulled {
  readonly file: string;
  readonly revision?: string | undefined;
}

/** Whatever helm writes goes to `folder`. It gets no plugins, as a chart's address in an index could choose one. */
export function runHelm(job: Job, folder: string, args: readonly string[], more: NodeJS.ProcessEnv = {}) {
  const caches = ['HELM_CACHE_HOME', 'HELM_REPOSITORY_CACHE', 'HELM_CONTENT_CACHE', 'TMPDIR'];
  const env = {
    ...Object.fromEntries(caches.map((name) => [name, folder])),
    HELM_PLUGINS: `${folder}/none`,
    HELM_DEBUG: undefined,
    ...more,
  };
  return runProgram(job.helm, args, job, { env, folder });
}

export async function pullFromRepository(job: Job, { url, name, version }: ChartPin): Promise<Pulled> {
  job.announce(checkedHost(url, 'http'));
  const [folder, destination] = [job.newFolder(), job.newFolder()];
  const pull = ['pull', `--version=${checked('version range', version)}`, `--destination=${destination}`];
  checked('chart name', name);
  // helm uses the login and certificates of a repository only when that is called by its name.
  const known = (await repositoriesOf(job)).find((each) => each.url.replace(/\/+$/, '') === url)?.name;
  if (known === undefined) {
    await runHelm(job, folder, [...pull, `--repo=${url}`, '--', name], { HELM_REPOSITORY_CONFIG: `${folder}/none` });
  } else {
    const indexFolder = await job.once(`index ${known}`, async () => {
      await runHelm(job, folder, ['repo', 'update', '--', known]);
      return folder;
    });
    await runHelm(job, folder, [...pull, '--', `${known}/${name}`], { HELM_REPOSITORY_CACHE: indexFolder });
  }
  return { file: archiveIn(destination) };
}

function repositoriesOf(job: Job): Promise<{ name: string; url: string }[]> {
  return job.once('repositories', async () => {
    try {
      return JSON.parse((await runHelm(job, job.newFolder(), ['repo', 'list', '--output=json'])).output);
    } catch (error) {
      // Helm 3 fails if there is none.
      if (error instanceof Refusal) return [];
      throw error;
    }
  });
}

export async function pullFromRegistry(job: Job, pin: ChartPin): Promise<Pulled> {
  const host = checkedHost(pin.url, 'oci');
  const path = checked('chart name', pin.url!.slice(pin.url!.indexOf('/', 'oci://'.length) + 1));
  job.announce(host);
  const pull = async (scheme: 'http' | 'https') => {
    const { digest, version } = await choose(job, `${scheme}://${host}/v2/${path}`, pin);
    const destination = job.newFolder();
    const { output, errors } = await runHelm(job, job.newFolder(), [
      'pull',
      `--destination=${destination}`,
      ...(scheme === 'http' ? ['--plain-http'] : []),
      ...(digest ? ['--', `oci://${host}/${path}@${digest}`] : [`--version=${version}`, '--', `oci://${host}/${path}`]),
    ]);
    const revision = /^Digest: (\S+)/m.exec(`${output}\n${errors}`)?.[1];
    if (digest && revision !== digest) throw new Error(`the registry sent ${revision} in place of ${digest}`);
    return { file: archiveIn(destination), revision };
  };
  // A repository's own "insecure" is not enough: it could have the user's login sent in the clear.
  if (job.plainHttpHosts.includes(host)) return pull('http');
  return pull('https').catch((error: Error) => {
    if (!/HTTP response to HTTPS client|wrong version number|packet length too long/.test(error.message)) throw error;
    if (isLoopback(host)) return pull('http');
    throw new Error(`${host} has no TLS; to allow that, run "kubeproof download --plain-http ${host}"`);
  });
}

/** What to ask helm for. It takes only tags that are versions, knows no filter, and passes over a leading v in a range. */
async function choose(job: Job, repository: string, pin: ChartPin): Promise<{ digest?: string; version?: string }> {
  const { version, versionIs, digest, tagFilter } = pin;
  if (digest) return { digest: checked('digest', digest) };
  const isRange = versionIs === 'range' && !/^(?!v\d|[xX]$)[a-zA-Z]/.test(version);
  checked(isRange ? 'version range' : 'tag', version || 'latest');
  if (isExactVersion(version)) return { version };
  try {
    const reference = await referenceIn(job, repository, isRange ? { range: version, tagFilter } : version || 'latest');
    if (reference === undefined) throw new Error(`no tag is within ${quote(version || '*')}`);
    return isExactVersion(reference) ? { version: reference } : { digest: checked('digest', reference) };
  } catch (error) {
    // Only helm knows the user's login.
    if (error instanceof Refusal && isRange && !tagFilter) return { version };
    throw error;
  }
}

export function archiveIn(folder: string): string {
  const [name] = readdirSync(folder);
  if (name === undefined) throw new Error('helm saved no archive');
  return `${folder}/${name}`;
}
