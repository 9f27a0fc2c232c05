import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { allRules } from '../../server/src/rules';
import { checkJson, folderWith, kubeproof } from '../support/cli';
import { deployment } from '../support/manifests';
import { withCertificates } from '../support/pki';
import { dice } from '../support/random';

/** One that was generated, one that a person chose, and one that is a plain word. */
const PASSWORDS = ['Xk4planted9Qz', 'hunter2024', 'swordfish'];
/** Between them they print all that any format does: messages, excerpts, the text of fixes, and context lines. */
const OUTPUTS = ['--format text', '--format sarif', '--format markdown', '--fix --unsafe-fixes --diff'];

const object = (kind, body) => `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: app\n${body}\n`;
const container = (...lines) => ({ 'a.yaml': deployment('web', ...lines, 'imagePullPolicy: always') });
const generator = (kind, text) => ({
  'kustomization.yaml': `${kind}:\n  - name: a\n    envs: [a.env]\n`,
  'a.env': text,
});
const hosts = (text) => ({ 'inventory.ini': `[kube_node]\n${text}\n` });
const vars = (text, name = 'all.yml') => ({ ...hosts('n1'), [`group_vars/${name}`]: `${text}\n` });
const kustomization = (text) => ({ 'kustomization.yaml': `${text}\n` });
const manifest = (kind, body) => ({ 'a.yaml': object(kind, body) });

/** `§` is the password. */
const INPUTS = [
  container('env:', '  - DB_PASSWORD=§'),
  container('env:', '  - DB=§'),
  container('env:', '  DB: §'),
  container('env:', '  - DB_PASS: §'),
  container('env: [{name: DB, value: §}]'),
  container('env:', '  - name: DB', '    vaule: §'),
  container('env:', '  - name: DB', '  - value: §'),
  container('env:', '  - name: DB', '    valueFrom: §'),
  container('env:', '  - name: URL', '    value: redis://:§@redis:6379'),
  container('env:', '  - name: DSN', '    value: app:§@tcp(db:3306)/app'),
  container('env:', '  - name: DB', '    value: Server=db;User Id=sa;Password=§;'),
  container('env:', '  - name: HOOK', '    value: https://ci.example.com/hook?token=§'),
  container('env:', '  - name: DB', '    value: *§'),
  container('env:', '  - name: DB', '    value: !§'),
  container('env:', '  - name: DB', '    value: @§'),
  container('env:', '  - name: DB', '    value: {§}'),
  container('env:', '  - name: DB', '    value: "${DB:=§}"'),
  container('environment: {DB: §}'),
  container('args: --password=§'),
  container('args: [--password, §, 1]'),
  container('args: [-a, §, 1]'),
  container('arg: [-p§]'),
  container('command: curl -u admin:§ example.com'),
  container('command:', '  - sh', '  - -c', '  - curl -H "Authorization: Bearer §" example.com'),
  container('livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: X-Api, value: §, x: 1}]}}'),
  container('# password: §'),
  container('pasword: §'),
  manifest('Secert', 'data: {a: §}'),
  manifest('secret', 'stringdata: {a: §, b: 1}'),
  manifest('Secret', '  data: {a: §}'),
  manifest('Secret', '  a: §'),
  manifest('Secret', 'spec: {a: §}'),
  manifest('Secret', 'data: §'),
  manifest('Secret', 'data:\n  a=§'),
  manifest('Secret', 'data:\n  - a: §'),
  manifest('Secret', 'stringData: {a:§, b: 1}'),
  manifest('Secret', 'stringData:\n  a: |\n  §\n  b: 1'),
  manifest('Secret', `data: {a: §}\n${object('Service', 'spec: {ports: [{port: 80}]}')}`),
  manifest('ConfigMap', 'data:\n  db: §\n  port: 1'),
  manifest('ConfigMap', 'data:\n  app.ini: |\n    login = §\n  port: 1'),
  manifest('ConfigMap', 'data:\n  app.json: |\n    {"login": "§",}\n  port: 1'),
  manifest('ConfigMap', `  annotations:\n    a: '{"kind":"Secret","data":{"a":"§"}}'\n    b: 1`),
  { 'a.yaml': 'apiVersion: v1\nmetadata: {name: a}\ndata: {a: §}\n' },
  { 'a.yaml': 'apiVersion: v1\nKind: Secret\nmetadata: {name: a}\ndata: {a: §}\n' },
  generator('secretGenerator', 'A=1\nDB: §\n'),
  generator('secretGenerator', 'export DB §\n'),
  generator('secretGenerator', '§ !\n'),
  generator('configMapGenerator', 'DB PASSWORD §\n'),
  kustomization('secretGenerator:\n  - name: a\n    literals: ["DB: §"]'),
  kustomization('secretGenerator:\n  - name: a\n    literal: [DB=§]'),
  kustomization('secretGenerators:\n  - {name: a, literals: [DB=§]}'),
  kustomization('configMapGenerator:\n  - {name: a, literals: [DB=§], x: 1}'),
  kustomization('resources:\n  - https://§@git.example.invalid/a/b//c?ref=v1'),
  kustomization('resources:\n  - https://ci:a/§@git.example.invalid/a/b\n  - gone.yaml'),
  kustomization('resources:\n  - https://git.example.invalid/a.yaml?private_token=§'),
  hosts('n1 ansible_pasword=§'),
  hosts('n1 ansible_ssh_pas=§ stray'),
  hosts('n1 ansible_become_pass=§ stray'),
  hosts('n1 ansible_password: §'),
  hosts('n1\n[all:vars]\nansible_password §'),
  hosts('n1\n[all:vars]\nansible_ssh_pass=§ # mine'),
  vars('§', 'all/vault_pass'),
  vars('ansible_password=§'),
  vars('ansible_pasword: §'),
  vars('db_pw: §\ndb_pw: §'),
  vars('http_proxy: me:§@proxy:3128\nkube_version: 1.30'),
  vars('registry_auth: [{username: a, password: §}]: x'),
];

/** Ways to put a password beside a line, or into it. `¶` is the line, and `→` its indentation. */
const PLANTINGS = [
  '¶ # password: §',
  '→# token=§\n¶',
  '¶\n→password: §',
  '→db_pasword: §\n¶',
  '¶\n→apiKey: "§"',
  '¶\n→url: https://me:§@example.com',
  '¶\n→env: [DB=§]',
  '¶\n→args: [-p, §]',
  '¶\n→stringData: {a: §}',
  '¶\n→ client_secret: §',
];

function plantedInExamples() {
  return allRules.flatMap(({ example }, index) =>
    [0, 1, 2].map((round) => {
      const { pick } = dice(index * 3 + round);
      const files = withCertificates(example.files, example.certificates ?? {});
      const plant = (name, text) =>
        text.replace(/^([ -]*).*«.*$/gm, (line, indent) =>
          name.endsWith('.ini')
            ? pick([`${line} ansible_password=§`, `${line}\n# password=§`])
            : pick(PLANTINGS)
                .replace('→', ' '.repeat(indent.length))
                .replace('¶', () => line),
        );
      return Object.fromEntries(
        Object.entries(files).map(([name, text]) => [name, plant(name, text).replace(/[«»]/g, '')]),
      );
    }),
  );
}

/** Each is a repository of its own, or a Flux Kustomization that has lost its path would deploy all the others. */
function folderOfAll(workspaces) {
  const files = workspaces.flatMap(([files, password], index) =>
    Object.entries<string>({ ...files, '.git/HEAD': '' }).map(([name, text]) => [
      `${index}/${name}`,
      text.replaceAll('§', password),
    ]),
  );
  return folderWith(Object.fromEntries(files));
}

for (const [title, workspaces] of Object.entries({
  'passwords in everyday mistakes': () => INPUTS.flatMap((files) => PASSWORDS.map((password) => [files, password])),
  "passwords around every rule's example": () => plantedInExamples().map((files, i) => [files, PASSWORDS[i % 3]]),
})) {
  describe(title, () => {
    let folder, count;
    before(() => {
      const all = workspaces();
      [folder, count] = [folderOfAll(all), all.length];
    });

    it('lie beside findings', () => {
      assert.ok(new Set(checkJson(folder).findings.map(({ file }) => file.split('/')[0])).size > count * 0.7);
    });

    for (const args of OUTPUTS) {
      it(`stay out of check ${args}`, () => {
        const { stdout, stderr } = kubeproof(folder, ['check', '--preset', 'best-practice', ...args.split(' ')]);
        const leaks = (stdout + stderr).match(new RegExp(`.{0,100}(${PASSWORDS.join('|')}).{0,40}`, 'g'));
        assert.deepEqual(leaks ?? [], []);
      });
    }
  });
}

describe('what is no secret', () => {
  const output = (files, ...args) => kubeproof(folderWith(files), ['check', ...args]).stdout;

  it('stays readable', () => {
    const text = output(container('args: --config=/etc/app/config.yaml', 'env: [{name: PORT, value: 8080}]'));
    for (const line of ['args: --config=/etc/app/config.yaml', '{name: PORT, value: 8080}', '"always"'])
      assert.ok(text.includes(line), text);
  });

  it("includes a message's own words, also where a hidden comment has them", () => {
    assert.match(output(manifest('Secret', '# false,\nimmutable: 1')), /must be true or false, but 1/);
  });

  it('includes the commit of a remote base', () => {
    const base = `https://git.example.invalid/a/b?ref=${'4f9a'.repeat(10)}`;
    assert.ok(output(kustomization(`resources:\n  - ${base}`)).includes(`|   - ${base}`));
  });

  it('includes a certificate in a Secret, but not its key', () => {
    const files = withCertificates(
      manifest('Secret', 'data:\n  tls.crt: <<b64 a.crt>>\n  port: 1\n  tls.key: <<b64 a.key>>\ntype: 1'),
      { a: { subject: 'CN=a' } },
    );
    const diff = output(files, '--fix', '--unsafe-fixes', '--diff');
    assert.ok(diff.includes(/tls\.crt: .*/.exec(files['a.yaml'])[0]), diff);
    assert.match(diff, /tls\.key: \*+\n/);
  });

  it('is all that a diff holds, where less context makes it apply', () => {
    const diff = output(manifest('ConfigMap', 'data:\n  db: swordfish\n  host: db\n  port: 1'), '--fix', '--diff');
    assert.ok(diff.includes('@@ -7,2 +7,2 @@\n   host: db\n-  port: 1\n+  port: "1"\n'), diff);
  });
});

describe('a baseline of format version 1', () => {
  it('still accepts findings on lines that output masks in another way', () => {
    const folder = folderWith({
      ...container('env: [DB=swordfish, {name: DB_PASSWORD, value: 12345678}]'),
      'b.yaml': object('Secret', 'data:\n  a: ${A} !\n  b: 1'),
      'baseline.json': readFileSync(join(__dirname, 'masked-lines.baseline'), 'utf8'),
    });
    assert.ok(checkJson(folder).findings.length >= 4);
    assert.match(kubeproof(folder, ['check', '--baseline', 'baseline.json']).stdout, /no findings/);
  });
});
