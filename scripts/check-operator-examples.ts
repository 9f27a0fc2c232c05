// Checks each operator's own examples against its catalog entry: npm run check:operators -- CLONES [PROJECT...]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { catalogKind } from '../server/src/schema/catalog';
import { ROOT } from './lib/programs';
import { Clone } from './operators/clones';
import { PROJECTS } from './operators/projects';

interface Finding {
  readonly rule: string;
  readonly severity: string;
  readonly message: string;
  readonly file: string;
}

const [clones, ...chosen] = process.argv.slice(2);
if (!clones) {
  console.error('Give the folder of clones that the catalog was generated from.');
  process.exit(2);
}
const total = { projects: 0, objects: 0, findings: 0 };
for (const [id, row] of Object.entries(PROJECTS)) {
  if (!row.examples || (chosen.length > 0 && !chosen.includes(id))) continue;
  const clone = new Clone(clones, row.repository);
  const examples = clone
    .yamlFiles(row, clone.releases(row).at(-1)!, row.examples)
    .flatMap(({ clone: holder, path, blob }) =>
      holder
        .read(blob)
        .split(/^---.*\n/m)
        .filter(
          (text) => catalogKind(headerOf(text, 'apiVersion')?.split('/')[0], headerOf(text, 'kind'))?.project.id === id,
        )
        .map((text) => ({ path, text })),
    );
  const findings = examples.length > 0 ? findingsIn(examples.map(({ text }) => text)) : [];
  console.log(`${id}: ${findings.length} findings in ${examples.length} objects`);
  for (const { file, severity, message } of findings)
    console.log(`  ${examples[parseInt(file, 10)]!.path}: ${severity}: ${message}`);
  total.projects += examples.length > 0 ? 1 : 0;
  total.objects += examples.length;
  total.findings += findings.length;
}
console.log(`${total.findings} findings in ${total.objects} objects of ${total.projects} projects`);
process.exitCode = total.findings > 0 ? 1 : 0;

function headerOf(text: string, key: string): string | undefined {
  return new RegExp(`^${key}: *["']?([\\w./-]+)`, 'm').exec(text)?.[1];
}

/** The objects stand alone, so no CRD is in view. */
function findingsIn(texts: readonly string[]): Finding[] {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'examples-')));
  try {
    for (const [index, text] of texts.entries()) writeFileSync(join(folder, `${index}.yaml`), text);
    const command = [join(ROOT, 'dist/kubeproof.js'), 'check', '.', '--format', 'json', '--fail-on', 'never'];
    const output = execFileSync(process.execPath, command, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 30 });
    return (JSON.parse(output) as { findings: Finding[] }).findings.filter(
      ({ rule, severity }) =>
        /^(custom\/|cert-manager\/shape|kubeproof\/rule-failed)/.test(rule) && /error|warning/.test(severity),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}
