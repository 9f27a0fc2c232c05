// Reads the releases of a project from a folder of git clones.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { compareVersions, minorVersion } from '../../server/src/values/versions';
import type { ProjectRow } from './projects';

const RECENT_RELEASES = 12;
const EARLIER_RELEASES = 6;
const EARLIEST_DAY = '2021-06-01';
const PLAIN_TAG = /^v?(\d+\.\d+\.\d+)$/;

export interface Release {
  /** Such as `1.17`. */
  readonly version: string;
  readonly ref: string;
  /** Of its last patch. */
  readonly day: string;
}

export interface GitFile {
  readonly clone: Clone;
  readonly path: string;
  readonly blob: string;
}

export class Clone {
  private readonly folder: string;

  constructor(
    private readonly clones: string,
    repository: string,
  ) {
    this.folder = join(clones, repository.replace('/', '+'), 'repo');
    if (!existsSync(this.folder))
      throw new Error(`First run: git clone --bare https://github.com/${repository} ${this.folder}`);
  }

  /** `name` is a blob's id, or `REF:PATH`. */
  read(name: string): string {
    return this.git('cat-file', 'blob', name);
  }

  files(ref: string, paths: RegExp): GitFile[] {
    const entries = this.git('ls-tree', '-r', ref).matchAll(/^100\d+ blob (\w+)\t(.*)$/gm);
    return [...entries].flatMap(([, blob, path]) =>
      paths.test(path!) ? { clone: this, path: path!, blob: blob! } : [],
    );
  }

  /** The YAML files of a release, with those of its components. */
  yamlFiles({ components }: ProjectRow, { ref }: Release, paths: RegExp): GitFile[] {
    const links =
      components && this.read(`${ref}:${components}`).matchAll(/github\.com\/([\w-]+\/[\w-]+)\S*?[/=]v(\d+\.\d+)\./g);
    const files = links
      ? [...links].flatMap(([, repository, version]) => {
          const clone = new Clone(this.clones, repository!);
          return clone.files(clone.minorReleases(PLAIN_TAG).find((each) => each.version === version)!.ref, paths);
        })
      : this.files(ref, paths);
    return files.filter(({ path }) => /\.ya?ml$/.test(path));
  }

  /** The newest few, and a few more at even steps through the rest; oldest first. */
  releases({ refs = PLAIN_TAG, mirror }: ProjectRow): Release[] {
    const all = (mirror ? this.monthsOf(mirror.folder) : this.minorReleases(refs)).filter(
      ({ day }) => day >= EARLIEST_DAY,
    );
    const earlier = all.slice(0, -RECENT_RELEASES);
    const step = Math.ceil(earlier.length / EARLIER_RELEASES);
    return [...earlier.filter((_, index) => index % step === 0), ...all.slice(-RECENT_RELEASES)];
  }

  /** The last patch of each. */
  private minorReleases(refs: RegExp): Release[] {
    const listed = this.git(
      'for-each-ref',
      '--format=%(refname:lstrip=2) %(creatordate:short)',
      'refs/tags',
      'refs/heads',
    );
    const patches = listed.split('\n').flatMap((line) => {
      const [ref = '', day = ''] = line.split(' ');
      const patch = refs.exec(ref)?.[1];
      return patch ? { ref, day, patch, version: minorVersion(patch)! } : [];
    });
    patches.sort((a, b) => compareVersions(a.patch, b.patch));
    return [...new Map(patches.map((patch) => [patch.version, patch])).values()];
  }

  /** A mirror has no releases, so the last state of each month stands for one. */
  private monthsOf(folder: string): Release[] {
    const commits = [...this.git('log', '--reverse', '--format=%H %cs', '--', folder).matchAll(/(\w+) (\S+)/g)];
    const states = commits.map(([, ref, day]) => ({ ref: ref!, day: day!, version: `as of ${day!.slice(0, 7)}` }));
    return [...new Map(states.map((state) => [state.version, state])).values()];
  }

  private git(...args: string[]): string {
    return execFileSync('git', ['-C', this.folder, ...args], { maxBuffer: 2 ** 30, encoding: 'utf8', stdio: 'pipe' });
  }
}
