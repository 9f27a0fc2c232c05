// One commit of a git repository, fetched with the user's git.
import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import type { ChartPin } from '../../deploy/helm/release/model';
import { isWithin } from '../../project/paths';
import { quote } from '../../text/wording';
import { newestInRange } from '../../values/version-ranges';
import { enginePath } from '../files/native-paths';
import { checked, checkedHost } from './addresses';
import { LARGEST, Refusal, tooLarge, type Job } from './job';
import { runProgram } from './run-program';

const MAX_FILES = 200_000;
const ENVIRONMENT = {
  // No address that passes our check is a file, but the user's `insteadOf` may lead to a mirror on disk.
  GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file',
  GIT_TERMINAL_PROMPT: '0',
  // Git sets these for its hooks, for the user's own repository.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
};

export const isFullCommit = (text: string): boolean => /^[\da-f]{40}$/i.test(text);

export interface Checkout {
  readonly folder: string;
  readonly commit: string;
}

type Revision = Pick<ChartPin, 'version' | 'versionIs'>;
type Git = (...args: string[]) => Promise<string>;

/** The folder is shared by all that want this revision. No link leads out of it. */
export function checkOut(job: Job, url: string, revision: Revision): Promise<Checkout> {
  job.announce(checkedHost(url, 'git'));
  return job.once(JSON.stringify([url, revision.version, revision.versionIs]), async () => {
    const [store, folder] = [job.newFolder(), job.newFolder()];
    const options = [`core.hooksPath=${store}/none`, 'core.fsmonitor=false', 'core.autocrlf=false', 'gc.auto=0']
      .concat('maintenance.auto=false', 'fetch.unpackLimit=1')
      .flatMap((setting) => ['-c', setting]);
    const git: Git = async (...args) =>
      (await runProgram('git', [...options, `--git-dir=${store}`, ...args], job, { env: ENVIRONMENT, folder: store }))
        .output;
    await git('init', '--quiet', '--bare', '--template=');
    // The repository's own attributes could name a filter, which is a program.
    mkdirSync(`${store}/info`);
    writeFileSync(`${store}/info/attributes`, '* -filter -text -ident -working-tree-encoding\n');

    const commit = await fetchCommit(git, url, await refOf(git, url, revision));
    const entries = (await git('ls-tree', '-r', '-l', '-z', commit)).split('\0');
    const bytes = entries.reduce((sum, entry) => sum + Number(/ (\d+)\t/.exec(entry)?.[1] ?? 0), 0);
    if (bytes > LARGEST.repository) throw tooLarge('the repository', LARGEST.repository);
    if (entries.length > MAX_FILES) throw new Error(`the repository has more than ${MAX_FILES} files`);
    await git(`--work-tree=${folder}`, 'read-tree', '--reset', '-u', '--no-recurse-submodules', commit);
    rmSync(store, { recursive: true });
    removeLinksLeadingOut(folder, folder);
    return { folder, commit };
  });
}

/** A full ref or a commit. */
async function refOf(git: Git, url: string, { version, versionIs }: Revision): Promise<string> {
  const isRange = versionIs === 'range' || (versionIs === 'revision' && /[*^~<>=|]|^v?[\d.]+\.[xX]$/.test(version));
  checked(isRange ? 'version range' : 'git revision', version);
  if (versionIs === 'tag') return `refs/tags/${version}`;
  if (versionIs === 'branch') return `refs/heads/${version}`;
  if (!isRange) return version || 'HEAD';
  const lines = await git('ls-remote', '--tags', '--refs', '--', url);
  const tag = newestInRange(version, lines.match(/(?<=\trefs\/tags\/).+/g) ?? []);
  if (tag === undefined) throw new Error(`no tag is within ${quote(version)}`);
  return `refs/tags/${checked('git revision', tag)}`;
}

async function fetchCommit(git: Git, url: string, ref: string): Promise<string> {
  const fetch = (...args: string[]) => git('fetch', '--quiet', '--no-tags', '--no-recurse-submodules', ...args);
  // FETCH_HEAD would record the address.
  const fetchRefs = (depth: string[], ...refs: string[]) =>
    fetch('--no-write-fetch-head', ...depth, '--', url, ...refs);
  let wanted = 'refs/wanted';
  try {
    await fetchRefs(['--depth=1'], `${ref}:${wanted}`);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // Not every server gives out a single commit, none takes a shortened one, and a static one has only whole histories.
    if (/^[\da-f]{7,40}$/i.test(ref)) {
      await fetchRefs([], 'refs/heads/*:refs/heads/*', 'refs/tags/*:refs/tags/*');
      wanted = ref;
    } else if (error.message.includes('shallow')) await fetchRefs([], `${ref}:${wanted}`);
    else throw error;
  }
  const commit = await git('rev-parse', '--verify', '--quiet', `${wanted}^{commit}`).catch((error: unknown) => {
    throw error instanceof Refusal ? new Error(`the repository has no commit ${ref}`) : error;
  });
  return commit.trim();
}

/** helm follows links when it packs a chart. */
function removeLinksLeadingOut(top: string, folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) removeLinksLeadingOut(top, path);
    else if (entry.isSymbolicLink() && !(existsSync(path) && isWithin(top, enginePath(realpathSync.native(path)))))
      rmSync(path);
  }
}
