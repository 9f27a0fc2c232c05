// npm run bench -- [editor] [throughput] [repository] [growth] [cluster]; docs/performance.md says what each measures.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { benchCluster } from './cluster';
import { benchEditor } from './editor';
import { benchGrowth } from './growth';
import { benchRepository } from './repository';
import { benchThroughput } from './throughput';

const BENCHMARKS: Record<string, (scratch: string) => Promise<void> | void> = {
  editor: benchEditor,
  throughput: benchThroughput,
  repository: benchRepository,
  growth: benchGrowth,
  cluster: benchCluster,
};

async function main(names: string[]): Promise<void> {
  const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}"; there are ${Object.keys(BENCHMARKS).join(', ')}.`);
  console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}`);
  for (const name of names.length > 0 ? names : Object.keys(BENCHMARKS)) {
    const scratch = mkdtempSync(join(tmpdir(), 'kubeproof-bench-'));
    console.log(`\n${name}`);
    try {
      await BENCHMARKS[name]!(scratch);
    } finally {
      rmSync(scratch, { recursive: true });
    }
  }
}

void main(process.argv.slice(2));
