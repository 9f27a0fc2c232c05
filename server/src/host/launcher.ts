#!/usr/bin/env node
// Runs the bundles from the bytecode that the build saved, which spares parsing a megabyte on every start.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { tuneEngine } from './tuning';

type Bundle = (load: typeof requireBundle, module: { exports: unknown }, folder: string) => void;

/** What has been run, by the path of its bytecode. */
export const scripts = new Map<string, Script>();

function requireBundle(name: string): unknown {
  if (!name.startsWith('./') || !name.endsWith('.js')) return require(name);
  const filename = join(__dirname, name);
  // Bytecode fits only the very Node that made it. Any other compiles the bundle as usual.
  const bytecode = `${filename}.${process.version}-${process.platform}-${process.arch}.bytecode`;
  const script = new Script(readFileSync(filename, 'utf8'), {
    filename,
    cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
  });
  scripts.set(bytecode, script);
  const loaded = { exports: {} };
  (script.runInThisContext() as Bundle)(requireBundle, loaded, __dirname);
  return loaded.exports;
}

requireBundle.resolve = require.resolve;

tuneEngine();
requireBundle('./program.js');
