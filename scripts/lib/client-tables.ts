// The field tables of @kubernetes/client-node, read as text: version 2 cannot be imported under Node 20.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const PACKAGE = '@kubernetes/client-node@2.0.2';

export interface TableField {
  readonly baseName: string;
  /** As TypeScript spells it, such as `Array<V1Container>`. */
  readonly type: string;
  readonly format: string;
}

export interface TableKind {
  readonly apiVersion: string;
  readonly plural: string;
  readonly namespaced: boolean;
  readonly model: string;
}

export interface ClientTables {
  readonly kinds: readonly TableKind[];
  readonly models: ReadonlyMap<string, readonly TableField[]>;
}

/** The package also holds leftovers of older releases, so only what it exports is read. */
export function readClientTables(): ClientTables {
  const folder = mkdtempSync(join(tmpdir(), 'kubeproof-client-'));
  try {
    const archive = execFileSync('npm', ['pack', '--silent', '--ignore-scripts', PACKAGE], {
      cwd: folder,
      encoding: 'utf8',
    }).trim();
    execFileSync('tar', ['-xzf', archive], { cwd: folder });
    const read = (path: string) => readFileSync(join(folder, 'package/dist/gen', path), 'utf8');
    const namesIn = (path: string, pattern: RegExp) => [...read(path).matchAll(pattern)].map(([, name]) => name!);
    return {
      kinds: namesIn('index.js', /as (\w+V\d\w*Api)\b/g).flatMap((api) => kindsIn(read(`apis/${api}.js`))),
      models: new Map(
        namesIn('models/all.js', /models\/(\w+)\.js/g).map((model) => [model, fieldsIn(read(`models/${model}.js`))]),
      ),
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function kindsIn(source: string): TableKind[] {
  return source.split('\n    async ').flatMap((method) => {
    const path = /localVarPath = '\/(?:api|apis)\/((?:[\w.]+\/)?v\w+)\/(namespaces\/\{namespace\}\/)?(\w+)'/.exec(
      method,
    );
    const model = /serialize\(body, "(\w+)"/.exec(method)?.[1];
    return method.startsWith('create') && path && model
      ? [{ apiVersion: path[1]!, namespaced: path[2] !== undefined, plural: path[3]!, model }]
      : [];
  });
}

function fieldsIn(source: string): TableField[] {
  return JSON.parse(/attributeTypeMap = (\[[^]*?\]);$/m.exec(source)?.[1] ?? '[]') as TableField[];
}
