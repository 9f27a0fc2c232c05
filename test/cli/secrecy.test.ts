import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkJson, folderWith, kubeproof } from '../support/cli';
import { startLanguageServer } from '../support/lsp-client';
import { deployment } from '../support/manifests';
import { dice } from '../support/random';

const RUNS = Number(process.env.FUZZ_RUNS ?? 600);
const PASSWORD = 'Zq7hunter2Zq7Xw';
const PIN = '90210473';
const KEY = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' });
const PLANTED = [
  PASSWORD,
  PIN,
  btoa(PASSWORD),
  KEY.split('\n')[1].slice(10, 40),
  btoa(KEY).slice(60, 100),
  btoa(btoa(KEY)).slice(100, 140),
];

const block = (indent) => `|\n${KEY.trimEnd().replace(/^/gm, ' '.repeat(indent))}`;
const secret = (body) => `apiVersion: v1\nkind: Secret\nmetadata:\n  name: creds\n${body}\n`;
const FILES = [
  ['secret.yaml', secret(`stringData:\n  user: ${PASSWORD}\n  pin: ${PIN}\n  bad key: ${PASSWORD}`)],
  ['secret.yaml', secret(`data:\n  a: ${btoa(PASSWORD)}\n  b: ${PASSWORD}! # was ${PIN}\n  a: ${btoa(PASSWORD)}`)],
  ['secret.yaml', secret(`type: kubernetes.io/tls\ndata:\n  tls.crt: ${btoa(KEY)}\n  tls.key: ${block(4)}`)],
  ['secret.yaml', secret(`type: kubernetes.io/tls\ndata: {tls.key: ${btoa(btoa(KEY))}, tls.crt: no}`)],
  [
    'secret.yaml',
    secret(
      `type: kubernetes.io/dockerconfigjson\nstringData:\n  .dockerconfigjson: '{"auths": {"r": {"password": ${PASSWORD}}}'`,
    ),
  ],
  [
    'secret.json',
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'List',
      items: [
        { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'A' }, stringData: { a: PASSWORD, b: Number(PIN) } },
      ],
    }),
  ],
  [
    'pod.yaml',
    deployment(
      'web',
      'env:',
      '  - name: DB_PASSWORD',
      `    value: ${PIN}`,
      '  - {name: API_TOKEN, value: ' + PASSWORD + ', x: 1}',
    ),
  ],
  [
    'map.yaml',
    `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: keys\nbinaryData:\n  ca.crt: ${block(4)}\n  flag: yes\n`,
  ],
  [
    'kubeconfig',
    `apiVersion: v1\nkind: Config\nusers:\n  - name: a\n    user: {token: ${PASSWORD}, client-certificate-data: x, client-key-data: ${btoa(KEY)}}\n`,
  ],
  [
    'install-config.yaml',
    `apiVersion: v1\nbaseDomain: example.com\npullSecret: '{"auths": {"r": {"auth": "${btoa(PASSWORD)}"}}'\nsshKey: ${block(2)}\n`,
  ],
  [
    'kustomization.yaml',
    `secretGenerator:\n  - name: Creds\n    literals: [a=${PASSWORD}, bad key=${PIN}, ${PASSWORD}]\n`,
  ],
  ['group_vars/all.yml', `kube_version: 1.30\nansible_password: ${PASSWORD}\nansible_password: ${PIN}\n`],
  ['inventory.ini', `[kube_node]\nn1 ansible_password=${PASSWORD} stray\n[all:vars]\nvault_token=${PIN}\n`],
];

/** Damage that leaves the planted values whole: a typo or wrong indentation around them. */
function damaged(text, { below, pick, chance }) {
  if (chance(0.15)) return text;
  const lines = text.split('\n');
  const at = below(lines.length);
  lines[at] = pick([
    (line) => ` ${line}`,
    (line) => line.replace(/^ {1,2}/, ''),
    (line) => line.replace(/^ +/, '\t'),
    (line) => line.replace(': ', ':'),
    (line) => line.replace(': ', ': "'),
    (line) => line.replace(': ', ': ['),
    (line) => line.replace(': ', ': *'),
    (line) => line.replace(': ', ': !'),
    (line) => line.replace(': ', ': |'),
    (line) => line.replace(/[dD]ata:/, 'dta:'),
    (line) => `${line}: x`,
    (line) => `${line}\n${line}`,
    (line) => line.replace(/^( *)/, '$1- '),
  ])(lines[at]);
  return lines.join('\n');
}

const leaksIn = (output) =>
  output
    .split(/\n|\},\{/)
    .filter((part) => PLANTED.some((planted) => part.includes(planted)))
    .map((part) => part.slice(0, 300))
    .slice(0, 15);

describe('planted keys and secret values', () => {
  const files = Object.fromEntries(
    Array.from({ length: RUNS }, (_, seed) => {
      const [name, text] = FILES[seed % FILES.length];
      return [`${seed}/${name}`, damaged(text, dice(seed))];
    }),
  );
  let folder;
  before(() => (folder = folderWith(files)));

  it('draw findings, so that there is something to leak', () => {
    assert.ok(new Set(checkJson(folder).findings.map(({ file }) => file)).size > RUNS / 2);
  });

  for (const args of [
    ...['text', 'json', 'sarif', 'github', 'gitlab', 'junit', 'markdown'].map((format) => `--format ${format}`),
    '--fix --unsafe-fixes --diff',
  ]) {
    it(`stay out of check ${args}`, () => {
      const { stdout, stderr, status } = kubeproof(folder, ['check', '--preset', 'best-practice', ...args.split(' ')]);
      assert.equal(status, 1);
      assert.deepEqual(leaksIn(stdout + stderr), []);
    });
  }

  it('stay out of the baseline', () => {
    kubeproof(folder, ['check', '--baseline', 'baseline.txt', '--update-baseline']);
    assert.deepEqual(leaksIn(readFileSync(join(folder, 'baseline.txt'), 'utf8')), []);
  });

  it('stay out of diagnostics, hovers, completions and lenses', async () => {
    const server = await startLanguageServer(folder);
    const shown: unknown[] = [];
    for (const [name, text] of Object.entries(files).slice(0, FILES.length * 4)) {
      await server.open(name, text);
      shown.push(await server.diagnostics(name, () => true), await server.ask('codeLens', name));
      for (const [line, { length }] of text.split('\n').entries()) {
        for (const character of [3, length - 1]) {
          const position = { line, character: Math.max(0, character) };
          shown.push(
            await server.ask('hover', name, { position }),
            (await server.ask('completion', name, { position }))?.map(({ label, detail, documentation }) => [
              label,
              detail,
              documentation,
            ]),
          );
        }
      }
    }
    server.stop();
    assert.deepEqual(leaksIn(JSON.stringify(shown)), []);
  });
});
