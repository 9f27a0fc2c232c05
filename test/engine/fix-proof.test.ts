import assert from 'node:assert/strict';
import { provenTogether } from '../../server/src/engine/fix-proof';
import { fixWorkspace } from '../../server/src/engine/fixer';
import { protectionOf } from '../../server/src/engine/protected-files';
import { indexIsComplete } from '../../server/src/project/files';
import { fixed } from '../support/fixing';
import { configMap, deployment } from '../support/manifests';
import { ROOT, workspaceOf } from '../support/workspace';

const faulty = configMap('a', 'debug: yes');
const mended = configMap('a', 'debug: "yes"');
const settings = { kubernetesVersion: '1.34' };
const safetyOf = (files) =>
  workspaceOf(files, { settings })
    .allFindings()
    .flatMap(({ fixes }) => fixes.map(({ isSafe }) => isSafe));

describe('a fix in a base', () => {
  const autoscaler = (name, version = 'v2beta2') => `apiVersion: autoscaling/${version}
kind: HorizontalPodAutoscaler
metadata:
  name: ${name}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: ${name}}
  minReplicas: 1
  maxReplicas: 2
`;
  const layered = (base, overlay) => ({
    'base/a.yaml': base,
    'base/kustomization.yaml': 'resources: [a.yaml]\n',
    'dev/kustomization.yaml': 'resources: [../base]\n',
    'prod/kustomization.yaml': `resources: [../base]\n${overlay}\n`,
  });
  const patch = (target, operation) => `patches:\n  - target: {${target}}\n    patch: |\n      - {${operation}}`;
  const REMOVAL = 'op: remove, path: /spec/minReplicas';

  const overlays = {
    'a patch that would miss': [false, patch('version: v2beta2', 'op: replace, path: /spec/maxReplicas, value: 50')],
    'a patch that leaves no trace and would miss': [false, patch('version: v2beta2', REMOVAL)],
    'a patch that would begin to apply': [false, patch('version: v2$', REMOVAL)],
    'a patch that would fail': [false, patch('name: web', 'op: test, path: /apiVersion, value: autoscaling/v2beta2')],
    'a patch that still applies': [true, patch('kind: HorizontalPodAutoscaler', REMOVAL)],
    'a prefix and a namespace': [true, 'namePrefix: prod-\nnamespace: shop'],
  };
  for (const [title, [isSafe, overlay]] of Object.entries(overlays)) {
    it(`is ${isSafe ? 'safe' : 'unsafe'} under ${title}`, () => {
      const files = layered(autoscaler('web'), overlay);
      assert.equal(safetyOf(files).includes(true), isSafe);
      assert.equal(fixed(files, false, { settings })['base/a.yaml'], autoscaler('web', isSafe ? 'v2' : 'v2beta2'));
    });
  }

  it('is unsafe under a patch of a Flux Kustomization', () => {
    const flux = `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps, namespace: flux-system}\nspec:\n  interval: 1h\n  prune: true\n  path: ./dev\n  sourceRef: {kind: GitRepository, name: flux-system}\n  ${patch('version: v2beta2', REMOVAL).replaceAll('\n', '\n  ')}\n`;
    const files = { ...layered(autoscaler('web'), ''), 'clusters/apps.yaml': flux };
    assert.deepEqual(fixed(files, false, { settings }), files);
  });

  it('is held back alone among many', () => {
    const names = Array.from({ length: 20 }, (_, index) => `web${index}`);
    const base = (version) =>
      names.map((name) => autoscaler(name, name === 'web13' ? 'v2beta2' : version)).join('---\n');
    const files = layered(base('v2beta2'), patch('name: web13, version: v2beta2', REMOVAL));
    assert.deepEqual(
      safetyOf(files),
      names.map((name) => name !== 'web13'),
    );
    assert.equal(fixed(files, false, { settings })['base/a.yaml'], base('v2'));
  });

  it('is not safe until the workspace is read', () => {
    const workspace = workspaceOf({ 'a.yaml': faulty });
    workspace.db.set(indexIsComplete, false);
    assert.equal(workspace.findingsIn(`${ROOT}/a.yaml`)[0].fixes[0].isSafe, false);
  });
});

describe('fixes in one document', () => {
  it('are told apart when there are many', () => {
    const lines = Array.from({ length: 20 }, (_, index) => `k${index}: ${index === 7 ? '&x ' : ''}yes`);
    const safety = safetyOf({ 'a.yaml': configMap('a', ...lines, 'copy: *x') });
    assert.deepEqual(
      safety,
      lines.map((_, index) => index !== 7),
    );
  });

  it('do not rename two keys to one name', () => {
    const after = fixed({ 'a.yaml': deployment('a', 'comand: [one]', 'commmand: [two]') }, true)['a.yaml'];
    assert.equal(after, deployment('a', 'command: [one]', 'commmand: [two]'));
  });

  it('are applied in one pass where a guess is among safe ones', () => {
    const workspace = workspaceOf({ 'a.yaml': configMap('a', 'a: &x yes', 'b: *x', 'c: yes') });
    const fixes = workspace.allFindings().flatMap(({ fixes }) => fixes);
    assert.deepEqual(
      provenTogether(workspace.db, fixes).map(({ isSafe }) => isSafe),
      [false, true],
    );
  });

  it('are dropped where they would do damage, and stay safe where a comment can be kept', () => {
    assert.deepEqual(safetyOf({ 'a.yaml': configMap('a', 'k: &x v', 'k: v', 'j: *x') }), []);
    assert.deepEqual(safetyOf({ 'a.yaml': configMap('a', 'k: v # why', 'k: v') }), [true]);
  });

  it('take turns where they overlap, and are counted', () => {
    const workspace = workspaceOf({ 'a.yaml': configMap('a', 'k: v', 'k: v', 'k: v', 'debug: yes'), 'b.yaml': faulty });
    const { applied, originals } = fixWorkspace(workspace, {
      includeUnsafe: false,
      mayChange: (path) => path.endsWith('/a.yaml'),
    });
    assert.equal(workspace.textOf(`${ROOT}/a.yaml`), configMap('a', 'k: v', 'debug: "yes"'));
    assert.deepEqual(
      [applied, [...originals]],
      [3, [[`${ROOT}/a.yaml`, configMap('a', 'k: v', 'k: v', 'k: v', 'debug: yes')]]],
    );
  });

  it('leave what a guess removes as a comment', () => {
    const files = { 'a.yaml': configMap('a', 'level: info', 'level: debug') };
    assert.deepEqual(fixed(files, false), files);
    assert.equal(fixed(files, true)['a.yaml'], configMap('a', '# level: info', 'level: debug'));
  });

  it('remove nothing from JSON, which has no comments', () => {
    const files = {
      'a.json': '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"},\n"data": {"k": "1", "k": "2"}}\n',
    };
    assert.deepEqual(fixed(files, true), files);
  });
});

describe('a quoted or unquoted value', () => {
  const secret = (line) => `apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\ndata:\n  ${line}\n`;
  const volume = (mode) =>
    `${deployment('a')}      volumes:\n        - name: v\n          secret:\n            secretName: s\n            defaultMode: ${mode}\n`;
  const guesses = {
    "a number under a Secret's data": ['a.yaml', secret('port: 5432'), secret('port: NTQzMg==')],
    'a file mode': ['a.yaml', volume('"400"'), volume('0400')],
    'a number that Ansible may compare': ['group_vars/all.yml', 'app_version: 1.30\n', 'app_version: "1.30"\n'],
    'an anchor that is used again': [
      'a.yaml',
      configMap('a', 'a: &x yes', 'b: *x'),
      configMap('a', 'a: &x "yes"', 'b: *x'),
    ],
  };
  for (const [title, [name, before, after]] of Object.entries(guesses)) {
    it(`is a guess for ${title}`, () =>
      assert.deepEqual(
        [false, true].map((unsafe) => fixed({ [name]: before }, unsafe)[name]),
        [before, after],
      ));
  }
});

describe('two Kubespray variables with one successor', () => {
  const options = { settings: { kubesprayVersion: '2.28.0' } };
  const insecure = 'containerd_insecure_registries:\n  lab: http://lab.example\n';
  const mirrored = 'containerd_registries:\n  docker.io: https://mirror.example\n';

  it('end in one list', () => {
    const after = fixed({ 'group_vars/all.yml': insecure + mirrored }, true, options)['group_vars/all.yml'];
    assert.deepEqual(after.match(/^\w+|host: .*|#/gm), [
      'containerd_registries_mirrors',
      'host: http://lab.example',
      'host: https://mirror.example',
    ]);
  });

  it('stay where they are in different files, as one would override the other', () => {
    const files = { 'group_vars/all.yml': insecure, 'group_vars/k8s_cluster.yml': mirrored };
    assert.deepEqual(fixed(files, true, options), files);
  });
});

describe('files that no fix may change', () => {
  const SOPS = 'sops:\n  mac: ENC[AES256_GCM,data:AAAA,type:str]\n';
  const cases = {
    'a SOPS file': [/SOPS/, 'a.yaml', `${faulty}---\n${configMap('b', 'k: v')}${SOPS}`],
    'a SOPS file in JSON': [/SOPS/, 'a.yaml', `${faulty}---\n{"sops":{"mac":"ENC[AES256_GCM,data:AAAA,type:str]"}}\n`],
    'a file that is automatically generated': [/generated/, 'a.yaml', `# Auto-generated\n${faulty}`],
    'a file that is said to be generated': [/generated/, 'a.yaml', `# Code generated by a tool\n${faulty}`],
    'a submodule on the last line': [/submodule/, 'y/a.yaml', faulty, { '.gitmodules': '[submodule "y"]\n\tpath = y' }],
    'a file whose attribute is indented': [
      /vendored/,
      'a.yaml',
      faulty,
      { '.gitattributes': '# Theirs:\n  a.yaml  linguist-vendored\n* text\n' },
    ],
    'a generated file': [/generated/, 'a.yaml', `---\n# Licence\n\n# Made by a tool. DO NOT EDIT.\n${faulty}`],
    'an autogenerated file': [/generated/, 'a.yaml', `# Autogenerated\r\n${faulty}`],
    'a vendored file': [/vendored/, 'x/vendor/y/a.yaml', faulty],
    'a file of a third party': [/vendored/, 'third_party/a.yaml', faulty],
    'a file generated below a blank line': [
      /generated/,
      'a.yaml',
      `\t\n--- # a\n# This file was generated.\n${faulty}`,
    ],
    'a submodule with a quoted path': [
      /submodule/,
      'my lib/a.yaml',
      faulty,
      { '.gitmodules': '[submodule "y"]\n  path="my lib" \n' },
    ],
    'a listed submodule': [/submodule/, 'x/y/z/a.yaml', faulty, { 'x/.gitmodules': '[submodule "y"]\n\tpath = y\n' }],
    'a checked-out submodule': [/submodule/, 'x/a.yaml', faulty, { 'x/.git': 'gitdir: ../.git/modules/x\n' }],
    'a generated file by its attribute': [
      /generated/,
      'x/out/a.yaml',
      faulty,
      { 'x/.gitattributes': 'out/** text linguist-generated=true\n' },
    ],
    'a vendored file by its attribute': [
      /vendored/,
      'x/a.yaml',
      faulty,
      { '.gitattributes': '*.yaml linguist-vendored\n* text\n' },
    ],
  };
  for (const [title, [reason, name, text, others]] of Object.entries(cases)) {
    it(`include ${title}`, () => {
      const workspace = workspaceOf({ [name as string]: text, ...(others as object) });
      const { applied, protectedFiles } = fixWorkspace(workspace, { includeUnsafe: true, mayChange: () => true });
      assert.equal(applied, 0);
      assert.match(protectedFiles.get(`${ROOT}/${name as string}`)!, reason as RegExp);
    });
  }

  it('include an INI file of SOPS', () => {
    const { db } = workspaceOf({ 'hosts.ini': '[sops]\nmac  = ENC[AES256_GCM,data:AAAA,type:str]\n' });
    assert.match(db.get(protectionOf, `${ROOT}/hosts.ini`)!, /SOPS/);
  });

  it('do not include their look-alikes', () => {
    const after = fixed(
      {
        '.gitmodules': '[submodule "lib"]\n\tpath = lib\n#\tpath = library\n',
        '.gitattributes':
          '*.yaml linguist-generated\n*.yaml -linguist-generated\n*.json linguist-vendored\nA.yaml linguist-vendored\n',
        'tree/.git': 'gitdir: /home/me/shop/.git/worktrees/tree\n',
        'tree/a.yaml': faulty,
        'library/a.yaml': faulty,
        'multivendor/a.yaml': faulty,
        'vendor-portal/a.yaml': `${faulty}# Do not edit the name.\n`,
      },
      false,
    );
    assert.deepEqual(
      ['tree', 'library', 'multivendor', 'vendor-portal'].map((folder) =>
        after[`${folder}/a.yaml`]!.startsWith(mended),
      ),
      [true, true, true, true],
    );
  });

  it('do not include a project that itself lies in a vendor folder', () => {
    assert.equal(fixed({ 'vendor/a.yaml': faulty }, false, { roots: [`${ROOT}/vendor`] })['vendor/a.yaml'], mended);
  });
});
