import { nodeCrypto, onFirstUse } from '../../libraries';

const salt = onFirstUse(() => nodeCrypto().randomBytes(32));

/** Tells whether two Secret values are equal, once one has been dropped. It means nothing outside this process. */
export function digestOf(value: Buffer): string {
  return nodeCrypto().createHmac('sha256', salt()).update(value).digest('base64');
}
