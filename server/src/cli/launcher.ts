#!/usr/bin/env node
// Starts the bundled program from the bytecode that the build saved, which spares parsing a megabyte on every start.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** Bytecode fits only the very Node that made it. Any other compiles the program as usual. */
export const bytecodePath = join(__dirname, `program-${process.version}-${process.platform}-${process.arch}.bytecode`);

const filename = join(__dirname, 'program.js');
const cachedData = existsSync(bytecodePath) ? readFileSync(bytecodePath) : undefined;

export const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });

(script.runInThisContext() as (load: NodeJS.Require, folder: string) => void)(require, __dirname);
