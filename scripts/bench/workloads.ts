// The files that the benchmarks run on.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { builtInKinds, builtInType } from '../../server/src/schema/pack';
import type { Schema } from '../../server/src/schema/schema';
import { ROOT } from '../lib/programs';

export const KUBEPROOF = join(ROOT, 'dist/kubeproof.js');
export const RELEASE = '1.34';
/** A script to preload, which prints the peak in kilobytes. */
export const REPORT_PEAK_MEMORY = "process.on('exit', () => console.error(process.resourceUsage().maxRSS));";
const CORPUS = join(ROOT, 'test/real/differential/corpus');

export type Workload = [unit: string, size: number, save: (folder: string, size: number) => void];

export const numbers = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

export function save(folder: string, name: string, text: string): void {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

export const deployment = (name: string, replicas = '2'): string => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
  namespace: shop
spec:
  replicas: ${replicas}
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
      containers:
        - name: main
          image: registry.example.com/shop/${name}:1.4.2
          args: ["--listen=:8080", "--quiet"]
          env:
            - name: LOG_LEVEL
              value: info
          ports:
            - name: http
              containerPort: 8080
          readinessProbe:
            httpGet: {path: /ready, port: http}
          resources:
            requests:
              cpu: 100m
            limits:
              memory: 256Mi
`;

/** Copies of the test corpus, one object a file and one copy a folder; and one file with a fault, which every tool must find. */
export function saveManifests(folder: string, count: number): void {
  const objects = readdirSync(CORPUS)
    .sort()
    .flatMap((name) => readFileSync(join(CORPUS, name), 'utf8').split(/^---\n/m));
  const usable = objects.filter((text) => /^kind: (?!CustomResourceDefinition|APIService)/m.test(text));
  for (let i = 0; i < count; i++) {
    const copy = Math.floor(i / usable.length);
    save(
      folder,
      `app-${copy}/${i}.yaml`,
      usable[i % usable.length]!.replace(/^(metadata:\n {2}name: [\w.-]+)$/m, `$1-${copy}`),
    );
  }
  saveFault(folder);
}

export function saveFault(folder: string): void {
  save(folder, 'zz/planted.yaml', 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: planted\ndatum: {}\n');
}

/** JSON Schemas for the peers, which would otherwise download theirs, as KIND-GROUP-VERSION.json. */
export function savePeerSchemas(folder: string): void {
  for (const { apiVersion, kind, typeName } of builtInKinds().filter(({ servedIn }) => servedIn.includes(RELEASE))) {
    const name = [kind.toLowerCase(), ...apiVersion.split('/').map((part) => part.split('.')[0])].join('-');
    save(folder, `${name}.json`, JSON.stringify(jsonSchema(builtInType(typeName, RELEASE)!)));
  }
}

function jsonSchema({ name, type, fields, values, items, required }: Schema): object {
  if (type === 'any' || name?.includes('JSONSchemaProps')) return {};
  return {
    type: type === 'quantity' || type === 'int-or-string' ? ['string', 'number', 'null'] : [type, 'null'],
    required,
    items: items && jsonSchema(items),
    properties: fields && Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, jsonSchema(field)])),
    additionalProperties: fields ? false : values && jsonSchema(values),
  };
}
