import type { Field } from '../../text/tree';
import type { Resource } from '../resource';

const SECTIONS = ['data', 'stringData', 'binaryData'];

/** Labels and annotations that ask a controller to add keys. */
const FILLED_IN =
  /inject|replicate-from|reflects$|secret-generator|autogenerate|allow-direct-injection|^kubernetes\.io\/service-account\.name$/;

/** The entries of a ConfigMap or Secret. Their values may be secret. */
export function dataKeysOf({ root }: Resource): Field[] {
  return SECTIONS.flatMap((section) => root.get(section)?.fields ?? []);
}

export function dataKey({ root }: Resource, key: string): Field | undefined {
  for (const section of SECTIONS) {
    const entry = root.get(section)?.field(key);
    if (entry) return entry;
  }
  return undefined;
}

/** Whether a ConfigMap or Secret may come to hold keys that its text does not show. An empty one is there to be filled. */
export function mayGainKeys(resource: Resource): boolean {
  const { root } = resource;
  const entries = dataKeysOf(resource);
  if (entries.length === 0 || entries.some((entry) => entry.hasUnknownName)) return true;
  if (SECTIONS.some((section) => (root.get(section)?.kind ?? 'map') !== 'map')) return true;
  return [...root.select('metadata.labels.*'), ...root.select('metadata.annotations.*')].some(({ name = '' }) =>
    FILLED_IN.test(name),
  );
}
