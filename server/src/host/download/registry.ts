// The two questions to a registry that helm cannot ask: which tags there are, and what a tag stands for.
import { quote } from '../../text/wording';
import { goPattern } from '../../values/re2';
import { newestInRange } from '../../values/version-ranges';
import { sha256 } from '../digest';
import { get, succeeded, type Reply } from './http';
import { Refusal, type Job } from './job';

const MAX_PAGES = 200;

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/.test(host);

/** For a tag its digest, and for a range the newest tag. It throws a Refusal if it lacks a login or a CA. */
export async function referenceIn(
  job: Job,
  repository: string,
  wanted: string | { readonly range: string; readonly tagFilter: string | undefined },
): Promise<string | undefined> {
  const ask = anonymousClient(job);
  if (typeof wanted === 'string') {
    const { body } = await ask(new URL(`${repository}/manifests/${wanted}`));
    return `sha256:${sha256(body)}`;
  }
  const filter = goPattern(wanted.tagFilter ?? '');
  if (typeof filter === 'string') throw new Error(`${quote(wanted.tagFilter!)} is no regular expression: ${filter}`);
  const pages: string[][] = [];
  for (let url: URL | undefined = new URL(`${repository}/tags/list`); url;) {
    const { body, headers } = await ask(url);
    const { tags } = JSON.parse(body.toString()) as { tags?: string[] };
    if (pages.push(tags?.filter((tag) => filter.test(tag)) ?? []) > MAX_PAGES) throw new Error('it has too many tags');
    const next = /<(.*?)>; *rel="?next/.exec(String(headers.link))?.[1];
    url = next === undefined ? undefined : new URL(next, url);
  }
  return newestInRange(wanted.range, pages.flat())?.replace('_', '+');
}

/** Public registries want a token too, and give it to anyone. */
function anonymousClient(job: Job): (url: URL) => Promise<Reply> {
  const headers: Record<string, string> = { accept: 'application/vnd.oci.image.manifest.v1+json, application/json' };
  const ask = async (url: URL) => {
    const reply = await get(job, url, headers);
    const challenge = reply.headers['www-authenticate'] ?? '';
    const { realm, ...parameters } = Object.fromEntries(
      [...challenge.matchAll(/(\w+)="(.*?)"/g)].map(([, name, value]) => [name!, value!]),
    );
    if (reply.status !== 401 || !/^Bearer /i.test(challenge) || realm === undefined) return succeeded(reply);
    const grant = succeeded(await get(job, new URL(`?${new URLSearchParams(parameters).toString()}`, realm)));
    const { token, access_token } = JSON.parse(grant.body.toString()) as Record<string, string>;
    headers.authorization = `Bearer ${token ?? access_token}`;
    return succeeded(await get(job, url, headers));
  };
  return (url) =>
    ask(url).catch((error: NodeJS.ErrnoException) => {
      // After any other failure helm might choose another version than Flux does.
      const mayHelmSucceed = /status 40[134]|CERT|VERIFY/.test(`${error.message} ${error.code}`);
      throw mayHelmSucceed
        ? new Refusal(`its tags cannot be read without helm's login and CAs: ${error.message}`)
        : error;
    });
}
