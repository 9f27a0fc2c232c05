// The file that `kubeproof schemas pull` writes: a header, then one line of JSON for each API version and each CRD.
// So a change shows well in a diff, and a check parses only the lines that it needs.
import type { PublishedTypes } from '../../schema/published';
import { parseJson } from '../../util/json';

export const PULLED_FILE_NAME = '.kubeproof-schemas.jsonl';
const FORMAT_VERSION = 1;

export interface Pulled {
  readonly kubernetesVersion: string | undefined;
  /** By API version. */
  readonly types: ReadonlyMap<string, PublishedTypes>;
  /** JSON, by `definitionKey`. */
  readonly definitions: ReadonlyMap<string, string>;
}

export interface PulledLines {
  readonly kubernetesVersion: string | undefined;
  /** The JSON of each line, by `types API_VERSION` or `crd Kind.group`. */
  readonly entries: ReadonlyMap<string, string>;
}

export const definitionKey = (group: string, kind: string) => `${kind}.${group}`;

export function writePulled({ kubernetesVersion, types, definitions }: Pulled): string {
  const lines = [
    ...[...types].map(([apiVersion, published]) => JSON.stringify([`types ${apiVersion}`, published])),
    ...[...definitions].map(([key, json]) => `[${JSON.stringify(`crd ${key}`)},${json}]`),
  ];
  const header = JSON.stringify({ version: FORMAT_VERSION, kubernetesVersion, entries: lines.length });
  return [header, ...lines.sort(), ''].join('\n');
}

/** Gives what is wrong with the text, if it cannot be used. */
export function readPulled(text: string): PulledLines | string {
  const [first = '', ...lines] = text.trimEnd().split(/\r?\n/);
  const { version, kubernetesVersion, entries: count } = (parseJson(first) ?? {}) as Record<string, unknown>;
  if (typeof version !== 'number') return 'it is damaged';
  if (version !== FORMAT_VERSION)
    return `it has format version ${version}, and this release reads version ${FORMAT_VERSION}`;
  const entries = new Map<string, string>();
  for (const line of lines) {
    const [start, key] = /^\["([^"]+)",(?=\{)/.exec(line) ?? [];
    if (start && key && line.endsWith('}]')) entries.set(key, line.slice(start.length, -1));
  }
  if (entries.size !== count || lines.length !== count) return 'it is damaged';
  return { kubernetesVersion: typeof kubernetesVersion === 'string' ? kubernetesVersion : undefined, entries };
}
