// Checks each operator's own examples against its catalog entry: npm run check:operators -- CLONES [PROJECT...]
// Some examples are broken, so a real API server settles each finding.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { catalogKind, type CatalogKind } from '../server/src/schema/catalog';
import { literalDialect } from '../server/src/text/dialects';
import { parseYaml } from '../server/src/text/yaml/parse';
import { groupBy } from '../server/src/util/grouping';
import { startApiServer, type ApiServer } from './lib/api-server';
import { ROOT } from './lib/programs';
import { Clone } from './operators/clones';
import { crdsIn, type Crd } from './operators/facts';
import { PROJECTS } from './operators/projects';

const MAX_TRIES = 120;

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
void main(clones);

async function main(folder: string): Promise<void> {
  const server = await startApiServer();
  const total = { projects: 0, objects: 0, refused: 0, falseAlarms: 0 };
  for (const [id, row] of Object.entries(PROJECTS)) {
    if (!row.examples || (chosen.length > 0 && !chosen.includes(id))) continue;
    const clone = new Clone(folder, row.repository);
    const filesAt = (paths: RegExp) =>
      clone
        .yamlFiles(row, clone.releases(row).at(-1)!, paths)
        .map(({ clone: holder, path, blob }) => ({ path, text: holder.read(blob) }));
    const examples = filesAt(row.examples)
      .flatMap(({ path, text }) => text.split(/^---.*\n/m).map((part) => ({ path, text: part })))
      .filter(({ text }) => kindOf(text)?.project.id === id);
    if (examples.length === 0) continue;
    const flagged = groupBy(findingsIn(examples.map(({ text }) => text)), ({ file }) => examples[parseInt(file, 10)]!);
    const crds = flagged.size > 0 ? filesAt(row.crds).flatMap(({ path, text }) => crdsIn(path, text)) : [];
    console.log(`${id}: ${examples.length} objects`);
    for (const [{ path, text }, findings] of flagged) {
      const refusal = await refusalOf(server, text, crds);
      total[refusal ? 'refused' : 'falseAlarms']++;
      console.log(`  ${refusal ? 'broken example' : 'FALSE ALARM'} ${path}: ${findings[0]!.message}`);
      if (refusal) console.log(`    the server: ${refusal.slice(0, 300)}`);
    }
    total.projects++;
    total.objects += examples.length;
  }
  server.stop();
  console.log(
    `${total.objects} objects of ${total.projects} projects: ${total.falseAlarms} false alarms, ` +
      `and findings in ${total.refused} objects that the server refuses too`,
  );
  process.exitCode = total.falseAlarms > 0 ? 1 : 0;
}

/** Asks by a strict dry run, under the project's own CRD less its conversion webhook. */
async function refusalOf(server: ApiServer, text: string, crds: readonly Crd[]): Promise<string | undefined> {
  const { group, kind, plural, namespaced } = kindOf(text)!;
  const crd = crds.find(({ spec }) => spec.group === group && spec.names.kind === kind);
  const apiVersion = headerOf(text, 'apiVersion');
  if (!crd?.spec.versions.some(({ name, served }) => served && `${group}/${name}` === apiVersion))
    return 'the release has no CRD that serves this version';
  const name = `${plural}.${group}`;
  const metadata = { name, annotations: { 'api-approved.kubernetes.io': 'unapproved, only for a test' } };
  const body = JSON.stringify({ ...crd, metadata, spec: { ...crd.spec, conversion: undefined } });
  const created = await server.call('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', body);
  if (created.status !== 201 && created.status !== 409) throw new Error(`${name}: ${created.text.slice(0, 500)}`);
  const object = parseYaml('example.yaml', text, literalDialect)[0]!.root!.toJSON() as object;
  const path = `/apis/${apiVersion}/${namespaced ? 'namespaces/default/' : ''}${plural}`;
  const named = JSON.stringify({ ...object, metadata: { name: 'example' } });
  for (let tries = 0; ; tries++) {
    const answer = await server.call('POST', `${path}?dryRun=All&fieldValidation=Strict`, named);
    if (answer.status === 201) return undefined;
    if (answer.status === 400 || answer.status === 422) return answer.text.replace(/^.*?"message":"/, '').trim();
    // A new CRD takes a moment to be served.
    if (tries === MAX_TRIES) throw new Error(`${path}: ${answer.status} ${answer.text}`);
    await sleep(500);
  }
}

function kindOf(text: string): CatalogKind | undefined {
  return catalogKind(headerOf(text, 'apiVersion')?.split('/')[0], headerOf(text, 'kind'));
}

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
