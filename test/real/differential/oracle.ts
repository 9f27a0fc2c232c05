// Asks a real API server, by dry run, whether it would create an object. Only namespaces are ever stored.
import { builtInKind } from '../../../server/src/schema/pack';

const PARALLEL = 4;
const CLUSTER_STATE =
  /not in the valid range|already allocated|failed to allocate|not configured (on this cluster|for dual)|cluster is not configured/i;
/** The ServiceAccount admission plugin, which the test server lacks, mends this on every real cluster. */
const MENDED_BY_ADMISSION = /serviceAccountName is not set/;

/** Gives { verdict, message } for each object: `accepted`, `refused`, or `undecided` when admission or the cluster's state had a say. */
export async function verdictsOn(
  server,
  objects,
  customKinds = new Map<string, { plural: string; namespaced: boolean }>(),
) {
  const namespaces = new Map();
  const createNamespace = (name) => {
    if (!namespaces.has(name))
      namespaces.set(name, server.call('POST', '/api/v1/namespaces', JSON.stringify({ metadata: { name } })));
    return namespaces.get(name);
  };

  async function verdictOn(object) {
    const { plural, namespaced } = customKinds.get(object.kind) ?? builtInKind(object.apiVersion, object.kind)!;
    const { namespace: written, name, generateName } = object.metadata ?? {};
    const namespace = (typeof written === 'string' && written) || 'default';
    if (namespaced && (await createNamespace(namespace)).status === 422)
      return { verdict: 'refused', message: 'no namespace can have this name' };
    const root = object.apiVersion === 'v1' ? '/api/v1' : `/apis/${object.apiVersion}`;
    const path = `${root}${namespaced ? `/namespaces/${encodeURIComponent(namespace)}` : ''}/${plural}?dryRun=All&fieldValidation=Strict`;
    // A rare object makes the server's own validation panic and hang up. That is no verdict, but a dead server is a fault.
    const { status, text } = await server.call('POST', path, JSON.stringify(object)).catch(async (error) => {
      await server.call('GET', '/readyz');
      return { status: 500, text: error.message };
    });
    if (status === 201)
      return name || generateName
        ? { verdict: 'accepted' }
        : { verdict: 'refused', message: 'kubectl insists on a name' };
    const message = text.startsWith('{') ? JSON.parse(text).message : text;
    const isRefused =
      (status === 400 || status === 422) && !CLUSTER_STATE.test(message) && !MENDED_BY_ADMISSION.test(message);
    return { verdict: isRefused ? 'refused' : 'undecided', message };
  }

  const verdicts: { verdict: string; message?: string }[] = [];
  const queue = objects.entries();
  await Promise.all(
    Array.from({ length: PARALLEL }, async () => {
      for (const [index, object] of queue) verdicts[index] = await verdictOn(object);
    }),
  );
  return verdicts;
}
