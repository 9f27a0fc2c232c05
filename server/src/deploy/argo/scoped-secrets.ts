// Argo CD adds to a project the repositories and clusters whose Secrets name that project.
import { kindsCreating, outputKeysOf } from '../../kubernetes/references/outputs';
import type { Resource } from '../../kubernetes/resource';
import { kindKey } from '../../kubernetes/scope/keys';
import type { Scope } from '../../kubernetes/scope/scope';
import { decodeBase64 } from '../../values/base64';
import { nodesFrom } from '../trees';

const TYPE_LABEL = 'argocd.argoproj.io/secret-type';

/** `entries` has a test for each key of the Secret that must fit. A value that the files do not show passes. */
export function maySecretExist(
  scope: Scope,
  type: 'repository' | 'cluster',
  entries: Readonly<Record<string, (value: string) => boolean>>,
): boolean {
  const fits = (secret: Resource) =>
    nodesFrom(secret.root).some(({ name, text }) => name === TYPE_LABEL && text === type) &&
    Object.entries(entries).every(([key, accepts]) => mayHold(secret, key, accepts));
  return ['Secret', ...kindsCreating('Secret')].some((kind) => scope.nearest(kindKey(kind), fits).is === 'found');
}

function mayHold(secret: Resource, key: string, accepts: (value: string) => boolean): boolean {
  const { kind, root } = secret;
  if (kind !== 'Secret') return outputKeysOf(secret)?.includes(key) ?? true;
  const [plain, encoded] = [root.at('stringData', key), root.at('data', key)];
  if ((plain ?? encoded)?.isUnknown) return true;
  const value = plain?.text ?? (encoded && decodeBase64(encoded.text)?.toString());
  return value !== undefined && accepts(value);
}
