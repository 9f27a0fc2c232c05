// Each library is a bundle of its own, so a run pays only for those that it uses.
export const watcherLibrary = onFirstUse(() => require('./watcher') as typeof import('./watcher'));
export const yamlLibrary = onFirstUse(() => require('./yaml') as typeof import('./yaml'));
export const x509Library = onFirstUse(() => require('./x509') as typeof import('./x509'));
export const re2Library = onFirstUse(() => require('./re2') as typeof import('./re2'));
export const celLibrary = onFirstUse(() => require('./cel') as typeof import('./cel'));
export const celParserLibrary = onFirstUse(() => require('./cel-parser') as typeof import('./cel-parser'));
export const diffLibrary = onFirstUse(() => require('./diff') as typeof import('./diff'));
export const proxyLibrary = onFirstUse(() => require('./proxy-agents') as typeof import('./proxy-agents'));
export const jsonLibrary = onFirstUse(() => require('./json') as typeof import('./json'));
export const tomlLibrary = onFirstUse(() => require('./toml') as typeof import('./toml'));
export const promqlLibrary = onFirstUse(() => require('./promql') as typeof import('./promql'));
export const globLibrary = onFirstUse(() => require('./glob') as typeof import('./glob'));
export const tarLibrary = onFirstUse(() => require('./tar') as typeof import('./tar'));
export const semverLibrary = onFirstUse(() => require('./semver') as typeof import('./semver'));
export const jsonSchemaLibrary = onFirstUse(() => require('./json-schema') as typeof import('./json-schema'));
/** Loading it takes milliseconds, which a run without certificates does not pay. */
export const nodeCrypto = onFirstUse(() => require('node:crypto') as typeof import('node:crypto'));

export function onFirstUse<T>(load: () => T): () => T {
  let loaded: T | undefined;
  return () => (loaded ??= load());
}
