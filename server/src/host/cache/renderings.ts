// Keeps what helm printed. An entry is encrypted with a key made of its inputs, so it shows a secret only to whoever has that already.
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Rendering } from '../../deploy/helm/store';
import { nodeCrypto } from '../../libraries';
import { unlessItFails } from '../attempt';
import { sha256 } from '../digest';
import { PrunedCache } from './pruned-cache';

const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

const cache = new PrunedCache('renderings', { maxDays: 30 });
const entryFor = (inputs: string) => sha256(`name${inputs}`);
const keyFor = (inputs: string) => Buffer.from(sha256(`key${inputs}`), 'hex');

export function cachedRendering(inputs: string): Rendering | undefined {
  const bytes = cache.read(entryFor(inputs));
  return bytes && unlessItFails(() => decrypt(bytes, keyFor(inputs)));
}

export function cacheRendering(inputs: string, rendering: Rendering): void {
  const nonce = nodeCrypto().randomBytes(NONCE_BYTES);
  const cipher = nodeCrypto().createCipheriv(CIPHER, keyFor(inputs), nonce);
  const packed = gzipSync(JSON.stringify(rendering), { level: 1 });
  cache.write(entryFor(inputs), nonce, cipher.update(packed), cipher.final(), cipher.getAuthTag());
}

function decrypt(bytes: Buffer, key: Buffer): Rendering {
  const decipher = nodeCrypto().createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES));
  decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
  const packed = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
  return JSON.parse(gunzipSync(packed).toString()) as Rendering;
}
