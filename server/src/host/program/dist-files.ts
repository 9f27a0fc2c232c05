// The files of the build: those beside the launcher, or those that the single executable carries within it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessItFails } from '../attempt';

// The Node of the oldest VS Code that we run in has neither this function nor the module.
const sea = process.getBuiltinModule?.('node:sea');

export const isSingleExecutable = sea?.isSea() ?? false;

/** `name` is relative to dist/, with forward slashes. */
export function readDistFile(name: string): Buffer | undefined {
  if (!isSingleExecutable) return existsSync(join(__dirname, name)) ? readFileSync(join(__dirname, name)) : undefined;
  return unlessItFails(() => Buffer.from(sea.getRawAsset(name) as ArrayBuffer));
}
