#!/usr/bin/env node
// Runs the bundles from the bytecode that the build saved, which spares parsing a megabyte on every start.
import { join } from 'node:path';
import { Script } from 'node:vm';
import { readDistFile } from './dist-files';
import { tuneEngine } from './tuning';

type Bundle = (load: typeof requireBundle, module: { exports: unknown }, folder: string) => void;

/** What has been run, by the path of its bytecode. */
export const scripts = new Map<string, Script>();
const loaded = new Map<string, unknown>();

function requireBundle(path: string): unknown {
  if (!path.startsWith('./')) return require(path);
  if (!loaded.has(path)) loaded.set(path, load(path.slice(2)));
  return loaded.get(path);
}

requireBundle.resolve = (path: string) => path;

function load(name: string): unknown {
  const source = readDistFile(name)?.toString();
  if (source === undefined) throw new Error(`${name} is missing; install Kubeproof again`);
  if (name.endsWith('.json')) return JSON.parse(source);
  // Bytecode fits only the very Node that made it. Any other compiles the bundle as usual.
  const bytecode = `${name}.${process.version}-${process.platform}-${process.arch}.bytecode`;
  const script = new Script(source, { filename: join(__dirname, name), cachedData: readDistFile(bytecode) });
  scripts.set(join(__dirname, bytecode), script);
  const module = { exports: {} };
  (script.runInThisContext() as Bundle)(requireBundle, module, __dirname);
  return module.exports;
}

tuneEngine();
requireBundle('./program.js');
