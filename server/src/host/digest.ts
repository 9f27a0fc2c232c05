import { nodeCrypto } from '../libraries';

/** In hexadecimal. */
export const sha256 = (content: string | Buffer): string =>
  nodeCrypto().createHash('sha256').update(content).digest('hex');
