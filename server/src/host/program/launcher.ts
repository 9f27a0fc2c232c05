#!/usr/bin/env node
// Runs the bundles from saved bytecode, which spares parsing a megabyte on every start.
import { join } from 'node:path';
import { Script } from 'node:vm';
import { readDistFile } from './dist-files';
import { tuneEngine, withDefaultHeap } from './tuning';

type Bundle = (load: typeof requireBundle, module: { exports: unknown }, folder: string) => void;

/** Bytecode fits only the very Node that made it. */
const BYTECODE = `.${process.version}-${process.platform}-${process.arch}.bytecode`;

/** What has been run, by the path of its bytecode. */
export const scripts = new Map<string, Script>();
const loaded = new Map<string, unknown>();
const cache = () => require('../cache/bytecode') as typeof import('../cache/bytecode');
let isBuiltByThisNode = false;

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
  const filename = join(__dirname, name);
  const compile = (cachedData?: Buffer) => withDefaultHeap(() => new Script(source, { filename, cachedData }));
  const bytecode = readDistFile(name + BYTECODE);
  // The program loads first, and settles it for its libraries.
  isBuiltByThisNode ||= bytecode !== undefined;
  const script = isBuiltByThisNode ? compile(bytecode) : cache().compileWithCache(filename, compile);
  scripts.set(filename + BYTECODE, script);
  const module = { exports: {} };
  (script.runInThisContext() as Bundle)(requireBundle, module, __dirname);
  return module.exports;
}

tuneEngine();
requireBundle('./program.js');
