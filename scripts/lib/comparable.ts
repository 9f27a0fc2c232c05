// Built objects in a form in which ours and a real program's can be compared.

/** We leave it out of generated names. */
const HASH = /-[bcdfghkmt24-9]{10}$/;

interface Header {
  apiVersion?: string;
  kind?: string;
  metadata?: { name?: string; namespace?: string };
}

export function comparable(objects: readonly unknown[]): Record<string, unknown> {
  const named = (objects.map(normalised) as Header[]).map(
    (object) =>
      [
        `${object.apiVersion} ${object.kind} ${object.metadata?.namespace ?? ''}/${object.metadata?.name}`,
        object,
      ] as const,
  );
  return Object.fromEntries(named.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** An empty value and an empty mapping of metadata or data mean the same as none, and long base64 is wrapped. */
function normalised(value: unknown): unknown {
  if (typeof value === 'string')
    return /^([\w+/]{70}\n)+[\w+/=]*\n?$/.test(value) ? value.replaceAll('\n', '') : value.replace(HASH, '');
  if (Array.isArray(value)) return value.map(normalised);
  if (typeof value !== 'object' || value === null) return value;
  const isAbsent = (key: string, field: unknown) =>
    field === null || (/^(annotations|labels|data)$/.test(key) && Object.keys(field as object).length === 0);
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, field]) => [key, normalised(field)] as const)
      .filter(([key, field]) => !isAbsent(key, field)),
  );
}
