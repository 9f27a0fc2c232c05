// Brings one remote entry of a kustomization into the cache.
import { cpSync, existsSync, renameSync, writeFileSync } from 'node:fs';
import { KUSTOMIZATION_NAMES } from '../../deploy/kustomize/kustomization';
import { gitAddressOf, type GitAddress } from '../../deploy/sources/addresses';
import { isWithin, joinPath } from '../../project/paths';
import { quote } from '../../text/wording';
import { basesFolder, chosenBaseFile, type ChosenBase } from '../cache/downloads';
import { sha256 } from '../digest';
import { decode } from '../files/encoding';
import { checkedHost } from './addresses';
import { checkOut } from './git';
import { get, succeeded } from './http';
import { record, type Job } from './job';

const FILE_ENDING = /\.(ya?ml|json)(\?|$)/;

export async function downloadBase(job: Job, address: string): Promise<ChosenBase> {
  const chosen = await fetchBase(job, address);
  record(job, chosenBaseFile(address), chosen);
  return chosen;
}

/** Like Kustomize, it takes an HTTP address for a file first. */
async function fetchBase(job: Job, address: string): Promise<ChosenBase> {
  const repository = gitAddressOf(address);
  if (mayBeFile(address)) {
    try {
      return await fromFile(job, address);
    } catch (error) {
      if (!repository || FILE_ENDING.test(address)) throw error;
    }
  }
  return fromRepository(job, repository!);
}

export function hostOfBase(address: string): string {
  return mayBeFile(address) ? checkedHost(address, 'http') : checkedHost(gitAddressOf(address)?.url ?? '', 'git');
}

function mayBeFile(address: string): boolean {
  return /^https?:/.test(address) && (FILE_ENDING.test(address) || !gitAddressOf(address)?.ref);
}

async function fromFile(job: Job, address: string): Promise<ChosenBase> {
  const { body } = succeeded(await get(job, new URL(address)));
  const text = decode(body);
  if (/^\s*(<|$)/.test(text)) throw new Error('the server sent a web page or nothing in place of YAML');
  const revision = sha256(body);
  keep(job, revision, (folder) => writeFileSync(`${folder}/remote.yaml`, body));
  return { revision, path: 'remote.yaml' };
}

async function fromRepository(job: Job, { url, ref, path }: GitAddress): Promise<ChosenBase> {
  const { folder, commit } = await checkOut(job, url, { version: ref, versionIs: 'ref' });
  const base = joinPath(folder, `./${path}`);
  if (!isWithin(folder, base)) throw new Error('its path leads out of the git repository');
  if (!KUSTOMIZATION_NAMES.some((name) => existsSync(`${base}/${name}`)))
    throw new Error(`the git repository has no kustomization in ${quote(path || '.')}`);
  keep(job, commit, (copy) => cpSync(folder, copy, { recursive: true, verbatimSymlinks: true }));
  return { revision: commit, path };
}

/** A folder gets its name only once it is whole, and never changes after that. */
function keep(job: Job, revision: string, fill: (folder: string) => void): void {
  const target = `${basesFolder()}/${revision}`;
  if (existsSync(target)) return;
  const draft = job.newFolder();
  fill(draft);
  try {
    renameSync(draft, target);
  } catch (error) {
    // Another run was quicker.
    if (!existsSync(target)) throw error;
  }
}
