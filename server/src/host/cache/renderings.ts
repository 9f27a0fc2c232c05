// Keeps what helm printed. An entry is encrypted with a key made of its inputs, so it shows a secret only to whoever has that already.
import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Rendering } from '../../deploy/helm/store';
import { onFirstUse } from '../../libraries';
import { writeAtomically } from '../files/atomic-write';
import { cacheFolder } from './folder';

const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];
const KEPT_MS = 30 * 24 * 3600_000;

const folder = () => `${cacheFolder()}/renderings`;
const digestOf = (purpose: string, inputs: string) => createHash('sha256').update(purpose).update(inputs).digest();
const fileOf = (inputs: string) => `${folder()}/${digestOf('name', inputs).toString('hex')}`;

export function cachedRendering(inputs: string): Rendering | undefined {
  try {
    const bytes = readFileSync(fileOf(inputs));
    const decipher = createDecipheriv(CIPHER, digestOf('key', inputs), bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    const packed = Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
    return JSON.parse(gunzipSync(packed).toString()) as Rendering;
  } catch {
    return undefined;
  }
}

export function cacheRendering(inputs: string, rendering: Rendering): void {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, digestOf('key', inputs), nonce);
  const packed = gzipSync(JSON.stringify(rendering), { level: 1 });
  try {
    mkdirSync(folder(), { recursive: true, mode: 0o700 });
    writeAtomically(fileOf(inputs), Buffer.concat([nonce, cipher.update(packed), cipher.final(), cipher.getAuthTag()]));
    removeOldEntries();
  } catch {
    // Where the cache cannot be written, helm runs again next time.
  }
}

const removeOldEntries = onFirstUse(() => {
  const paths = readdirSync(folder()).map((name) => `${folder()}/${name}`);
  for (const path of paths) if (statSync(path).mtimeMs < Date.now() - KEPT_MS) rmSync(path);
  return true;
});
