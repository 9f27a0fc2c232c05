// Builds a checkout, after installing the tools for that if npm has not: it does not for a global install from git.
// A tarball is already built, so `npm pack` takes "prepare" out of its package.json; npm would warn of it as an install script.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// npm hands the flags of the outer command down as variables.
const OUTER_FLAGS = /^npm_config_(global|location|prefix|allow_scripts|dry_run)$/i;
const options = {
  cwd: new URL('..', import.meta.url),
  env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_FLAGS.test(name))),
  stdio: 'inherit',
};

if (!existsSync(new URL('../node_modules/tsx', import.meta.url)))
  execSync('npm ci --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund', options);
execSync('npm run build', options);
