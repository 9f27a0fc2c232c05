// Bundles the command line, the extension and each library that loads on first use into dist/.
import { chmodSync, cpSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { saveBytecode } from './lib/bytecode';
import { writeDescriptions } from './lib/descriptions';
import { writeNotices } from './lib/notices';
import { ROOT } from './lib/programs';
import { writeRulePages } from './lib/rule-docs';

const DIST = join(ROOT, 'dist');
const LIBRARIES = join(ROOT, 'server/src/libraries');

/** Keeps libraries and data out of the main bundle, so that they cost nothing until they are required. */
const loadedOnDemand: Plugin = {
  name: 'loaded-on-demand',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/[\w-]+$/ }, ({ path, importer, kind }) =>
      kind === 'require-call' && dirname(importer) === LIBRARIES
        ? { path: `./libraries/${basename(path)}.js`, external: true }
        : undefined,
    );
    bundler.onResolve({ filter: /^(\.\.\/)+data\/.+\.json$/ }, ({ path }) => ({
      path: path.replace(/^(\.\.\/)+/, './'),
      external: true,
    }));
    // The Node build of yaml prints tokens to standard output when LOG_TOKENS is set, which would corrupt the protocol.
    bundler.onResolve({ filter: /^yaml$/ }, () => ({
      path: join(dirname(require.resolve('yaml/package.json')), 'browser/index.js'),
    }));
  },
};

async function bundle(): Promise<void> {
  rmSync(DIST, { recursive: true, force: true });
  const libraries = readdirSync(LIBRARIES)
    .filter((name) => name !== 'index.ts')
    .map((name) => basename(name, '.ts'));
  const options = {
    absWorkingDir: ROOT,
    outdir: DIST,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20.19',
    external: ['vscode'],
    minify: !process.argv.includes('--readable'),
    legalComments: 'none',
    metafile: true,
    plugins: [loadedOnDemand],
  } satisfies BuildOptions;
  const launched = {
    program: 'server/src/cli/main.ts',
    ...Object.fromEntries(libraries.map((name) => [`libraries/${name}`, join(LIBRARIES, name)])),
  };
  const results = await Promise.all([
    build({
      ...options,
      entryPoints: { kubeproof: 'server/src/host/program/launcher.ts', extension: 'client/src/extension.ts' },
    }),
    build({
      ...options,
      entryPoints: launched,
      banner: { js: '(function (require, module, __dirname) {' },
      footer: { js: '})' },
    }),
  ]);
  chmodSync(join(DIST, 'kubeproof.js'), 0o755);
  // Git ignores it there, and tests that run the sources find it beside the other data.
  writeDescriptions(join(ROOT, 'server/data/descriptions.json'));
  cpSync(join(ROOT, 'server/data'), join(DIST, 'data'), { recursive: true });
  writeRulePages(join(DIST, 'rules'));
  writeNotices(
    results.flatMap(({ metafile }) => Object.keys(metafile.inputs)),
    join(DIST, 'THIRD-PARTY-NOTICES.txt'),
  );
  saveBytecode(join(DIST, 'kubeproof.js'));
}

void bundle();
