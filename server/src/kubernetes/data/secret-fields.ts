import { pemField, type PemField } from '../../pki/value';
import type { Resource } from '../resource';

/** A Secret's value for a key. `stringData` wins over `data`, as it does in the API server. */
export function secretField({ root }: Resource, key: string): PemField | undefined {
  return pemField(root.at('stringData', key), 'pem') ?? pemField(root.at('data', key), 'base64');
}

/** All the values that a Secret ends up with. Each node carries its key as `name`. */
export function secretFields(secret: Resource): PemField[] {
  const keys = new Set(
    [...secret.root.select('data.*'), ...secret.root.select('stringData.*')].map(({ name = '' }) => name),
  );
  return [...keys].flatMap((key) => secretField(secret, key) ?? []);
}
