import assert from 'node:assert/strict';
import { checkJson, kubeproof } from '../support/cli';
import { claim, flux, object } from '../support/deployers';
import { change, repositoryWith } from '../support/git';
import { deployment } from '../support/manifests';

const pod = (image, args, password) =>
  object(
    'v1 Pod',
    'app',
    `spec: {containers: [{name: main, image: ${image}, args: [${args}], env: [{name: DB_PASSWORD, value: ${password}}]}]}`,
  );
const script = (line) => object('v1 ConfigMap', 'setup', `data:\n  run.sh: |\n    first\n    ${line}\n    last`);
const secret = (value) => object('v1 Secret', 'login', `stringData: {user: ${value}}`);

describe('kubeproof diff', () => {
  const folder = change(
    repositoryWith(
      flux({
        'wiki/a.yaml': pod('app:1', 'a, c', 'old-hunter2'),
        'wiki/b.yaml': script('echo two'),
        'wiki/c.yaml': secret('old-admin'),
        'wiki/d.yaml': claim('files'),
      }),
    ),
    {
      'wiki/a.yaml': null,
      'wiki/app.yaml': pod('app:2', 'a, b, c', 'new-hunter2'),
      'wiki/b.yaml': script('"```"'),
      'wiki/c.yaml': secret('new-admin'),
      'wiki/d.yaml': object('v1 ServiceAccount', 'app', 'automountServiceAccountToken: false'),
    },
  );
  const diff = (...args) => kubeproof(folder, ['diff', 'HEAD', ...args]).stdout;

  it("shows each cluster's objects field by field, wherever their files move", () => {
    assert.deepEqual(diff().split('\n'), [
      'In cluster:',
      '  ~ Pod docs/app',
      '      - spec.containers[main].image: "app:1"',
      '      + spec.containers[main].image: "app:2"',
      '      + spec.containers[main].args[1]: "b"',
      '      - spec.containers[main].env[DB_PASSWORD].value: "[redacted]"',
      '      + spec.containers[main].env[DB_PASSWORD].value: "[redacted]"',
      '  ~ ConfigMap docs/setup',
      '        data["run.sh"]:',
      '      -   echo two',
      '      +   "```"',
      '  ~ Secret docs/login',
      '      - stringData.user: "[redacted]"',
      '      + stringData.user: "[redacted]"',
      '  + ServiceAccount docs/app',
      '      + automountServiceAccountToken: false',
      '  - PersistentVolumeClaim docs/files',
      '',
      '3 objects changed, 1 added, 1 removed.',
      '',
    ]);
  });

  it('prints no secret in any format, and keeps text within its fence', () => {
    for (const format of ['markdown', 'json']) assert.doesNotMatch(diff('--format', format), /hunter2|admin/);
    assert.match(
      diff('--format', 'markdown'),
      /`ConfigMap docs\/setup` is \*\*changed\*\*\.\n\n````diff\n[^]*"```"\n````\n/,
    );
    assert.equal(JSON.parse(diff('--format', 'json')).destinations[0].objects.length, 5);
  });

  it('refuses to guess while a changed file is broken', () => {
    const broken = change(repositoryWith({ 'a.yaml': claim('a') }), { 'a.yaml': `${claim('a')}b: [\n` });
    assert.match(kubeproof(broken, ['diff', 'HEAD']).stderr, /not well-formed/);
  });

  it('keeps to the overlay that is named, as check does', () => {
    const overlay = 'resources: [../base]\n';
    const web = deployment('web');
    const overlays = repositoryWith({
      'base/kustomization.yaml': 'resources: [web.yaml]\n',
      'base/web.yaml': web,
      'dev/kustomization.yaml': overlay,
      'prod/kustomization.yaml': overlay,
      'other/a.yaml': claim('a'),
    });
    change(overlays, { 'base/web.yaml': web.replaceAll('app: web', 'app: shop') });
    assert.deepEqual(kubeproof(overlays, ['diff', 'HEAD', 'prod']).stdout.match(/^In .*/gm), ['In prod:']);
    const filesFor = (path) => checkJson(overlays, ['--since', 'HEAD', path]).findings.map(({ file }) => file);
    assert.deepEqual([filesFor('prod'), filesFor('other')], [['base/web.yaml'], []]);
  });
});
