import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, renameSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { environmentWith, program } from '../../scripts/lib/programs';
import { CHECK_WORKSPACE, GET_STATUS, type Status } from '../../server/src/protocol/workspace';
import { checkJson, folderWith, kubeproof, writeFiles } from '../support/cli';
import { repositoryWith } from '../support/git';
import { startLanguageServer } from '../support/lsp-client';
import { configMap } from '../support/manifests';
import { pod, serviceAccount, together } from '../support/objects';

const SERVICE = `{{- range .Values.services }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $.Release.Name }}-{{ .name }}
  labels:
    {{- include "shop.labels" $ | nindent 4 }}
spec:
  ports:
    - port: {{ .port }}
{{- end }}
`;

const chart = (files = {}) => ({
  'shop/Chart.yaml': 'apiVersion: v2\nname: store\nversion: 1.0.0\n',
  'shop/values.yaml':
    'apiVersion: apps/v1\nkind: Deployment\nmetadata: {}\ntier: web\nservices: [{name: a, port: 80}, {name: b, port: 81}]\n',
  'shop/templates/_helpers.tpl': '{{- define "shop.labels" -}}\ntier: {{ .Values.tier }}\n{{- end }}\n',
  'shop/templates/service.yaml': SERVICE,
  ...files,
});

function check(files, ...flags) {
  const folder = typeof files === 'string' ? files : folderWith(files);
  const { findings, notChecked } = checkJson(folder, ['--helm', ...flags], { env: environmentWith('renderers') });
  const textAt = (file, { start, end }) =>
    readFileSync(join(folder, file), 'utf8')
      .split('\n')
      [start.line - 1].slice(start.column - 1, end.column - 1);
  const places = findings.map(
    ({ severity, file, range }) => `${severity} ${file}:${range.start.line} ${textAt(file, range)}`,
  );
  return { findings, places, reasons: notChecked.map(({ reason }) => reason).join() };
}

describe('--helm', () => {
  it('with --since renders the earlier chart too', () => {
    const faulty = SERVICE.replace('spec:', 'spec:\n  clusterIP: {{ $.Values.address }}\n  prots: []');
    const values = (address) => `tier: web\naddress: ${address}\nservices: [{name: a, port: 80}]\n`;
    const folder = repositoryWith(
      chart({ 'shop/templates/service.yaml': faulty, 'shop/values.yaml': values('10.0.0.1') }),
    );
    const rules = (...flags) => check(folder, ...flags).findings.map(({ rule }) => rule);
    assert.deepEqual([rules(), rules('--since', 'HEAD')], [['schema/unknown-field'], []]);
    writeFiles(folder, { 'shop/values.yaml': values('10.0.0.2') });
    assert.deepEqual(rules('--since', 'HEAD'), ['cluster/immutable-field']);
    const diff = (...flags) => kubeproof(folder, ['diff', 'HEAD', ...flags], { env: environmentWith('renderers') });
    assert.match(diff('--helm').stdout, /- spec.clusterIP: "10.0.0.1"\n +\+ spec.clusterIP: "10.0.0.2"/);
    assert.match(diff().stderr, /add --helm/);
  });

  it('finds nothing in a sound chart, and without the flag says that templates were not checked', () => {
    assert.deepEqual(check(chart()), { findings: [], places: [], reasons: '' });
    const { findings, notChecked } = checkJson(folderWith(chart()));
    assert.deepEqual([findings, notChecked.map(({ files }) => files)], [[], [['shop/templates/service.yaml']]]);
  });

  it('puts a fault in a loop once on the line of its template, and changes no template', () => {
    const files = chart({ 'shop/templates/service.yaml': SERVICE.replace('{{- end', '      protocol: tcp\n{{- end') });
    assert.deepEqual(check(files, '--fix', '--unsafe-fixes').places, ['error shop/templates/service.yaml:12 tcp']);
  });

  it('uses the chosen values, by their name in the chart or by a path', () => {
    const files = chart({
      'shop/ci/odd, "name".yaml': 'services: [{name: a, port: http}]\n',
      'prod.yaml': 'tier: 7\n',
    });
    assert.deepEqual(check(files, '--helm-values', 'ci/odd, "name".yaml', '--helm-values', 'prod.yaml').places, [
      'error shop/templates/service.yaml:8 {{- include "shop.labels" $ | nindent 4 }}',
      'error shop/templates/service.yaml:11 {{ .port }}',
    ]);
  });

  it('judges references within the chart, subcharts included', () => {
    const ingress =
      'apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: a\nspec:\n  defaultBackend:\n    service:\n      name: {{ .Release.Name }}-a\n      port:\n        number: 8080\n';
    const { places } = check(
      chart({
        'shop/charts/door/Chart.yaml': 'apiVersion: v2\nname: door\nversion: 1.0.0\n',
        'shop/charts/door/templates/ingress.yaml': ingress,
      }),
    );
    assert.match(places.join('\n'), /^\w+ shop\/charts\/door\/templates\/ingress.yaml:10 8080$/);
  });

  it('traces a subchart whose name, alias and folder all differ', () => {
    const { places } = check(
      chart({
        'shop/Chart.yaml':
          'apiVersion: v2\nname: store\nversion: 1.0.0\ndependencies: [{name: door, version: 1.0.0, alias: gate}]\n',
        'shop/charts/entrance/Chart.yaml': 'apiVersion: v2\nname: door\nversion: 1.0.0\n',
        'shop/charts/entrance/templates/a.yaml': configMap('door', 'width: 2'),
      }),
    );
    assert.deepEqual(places, ['error shop/charts/entrance/templates/a.yaml:6 2']);
  });

  it('takes a certificate that the chart has just generated for valid', () => {
    // Making these keys takes helm into a later second than the one in which the check began.
    const template = `{{- range until 20 }}{{ $_ := genCA "spare" 1 }}{{ end }}\n${configMap('trust', 'ca.crt: {{ (genCA "shop" 365).Cert | quote }}')}`;
    assert.deepEqual(
      check(chart({ 'shop/templates/a.yaml': template })).findings.filter(({ rule }) =>
        rule.startsWith('certificate/'),
      ),
      [],
    );
  });

  it('does not take the release to be in another namespace than one that the chart spells out', () => {
    const account = serviceAccount('{{ .Release.Namespace }}/runner');
    const { places } = check(
      chart({ 'shop/templates/a.yaml': together(account, pod('shop/web', { spec: 'serviceAccountName: runner' })) }),
    );
    assert.deepEqual(places, []);
  });

  it('finds a block that a later one replaces, but not an overridden label', () => {
    const twice = SERVICE.replace('spec:', '    tier: other\nspec:\n  ports:\n    - port: 1');
    assert.deepEqual(
      check(chart({ 'shop/templates/service.yaml': twice })).findings.map(({ rule }) => rule),
      ['helm/lost-block'],
    );
  });

  const failures = {
    'a template that does not parse': [
      { 'shop/templates/a.yaml': '# note\na: {{ nosuch 1 }}\n' },
      'error shop/templates/a.yaml:2 a: {{ nosuch 1 }}',
      /function "nosuch" not defined/,
    ],
    'a failing helper': [
      { 'shop/templates/_helpers.tpl': '{{- define "shop.labels" -}}\ntier: {{ .Values.a.b }}\n{{- end }}\n' },
      'error shop/templates/_helpers.tpl:2 {{ .Values.a.b }}',
      /nil pointer/,
    ],
    'output that is not YAML': [
      { 'shop/templates/service.yaml': SERVICE.replace('{{ .port }}', '{{ .port }}: x') },
      'error shop/templates/service.yaml:11 {{ .port }}: x',
      /YAML parse error/,
    ],
    'a value that the chart demands': [
      { 'shop/templates/a.yaml': 'a: {{ required "set a" .Values.a }}\n' },
      'info shop/templates/a.yaml:1 {{ required "set a" .Values.a }}',
      /set a/,
    ],
    'broken values': [
      { 'shop/values.yaml': 'a: 1\nb: c: d\n' },
      'error shop/values.yaml:2 b: c: d',
      /cannot load values.yaml/,
    ],
  };
  for (const [title, [files, place, message]] of Object.entries(failures)) {
    it(`reports ${title}`, () => {
      const { places, findings } = check(chart(files));
      assert.deepEqual(places, [place]);
      assert.match(findings[0].message, message as RegExp);
    });
  }

  it('does not blame a chart for what lookup would find in a cluster', () => {
    const { findings, reasons } = check(
      chart({
        'shop/templates/a.yaml':
          '{{- $old := lookup "v1" "Secret" "shop" "db" }}\n{{- $data := $old.data }}\na: {{ index $data "password" }}\n',
      }),
    );
    assert.deepEqual(findings, []);
    assert.match(reasons, /what "lookup" finds/);
  });

  it('is not misled by the API versions that helm claims without a cluster', () => {
    const asking = (kind, wanted, otherwise) =>
      `apiVersion: {{ if .Capabilities.APIVersions.Has "${wanted}" }}${wanted}{{ else }}${otherwise}{{ end }}\nkind: ${kind}\nmetadata: {name: v1.a.test}\n`;
    const { findings } = check(
      chart({
        'shop/templates/a.yaml': asking('PodDisruptionBudget', 'policy/v1beta1', 'policy/v1'),
        'shop/templates/b.yaml': asking('APIService', 'apiregistration.k8s.io/v1', 'apiregistration.k8s.io/v1beta1'),
      }),
    );
    assert.deepEqual(
      findings.filter(({ rule }) => rule.startsWith('version/')),
      [],
    );
  });

  it('says what kept a chart from being rendered', () => {
    const needy = chart({
      'shop/Chart.yaml': 'apiVersion: v2\nname: a\nversion: 1.0.0\ndependencies: [{name: db, version: 1.0.0}]\n',
    });
    assert.match(check(needy).reasons, /helm dependency build/);
    const slow = chart({
      'shop/templates/a.yaml': '{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}',
    });
    assert.match(check(slow, '--helm-timeout', '1').reasons, /longer than 1 s/);
    const linked = folderWith(chart());
    symlinkSync(folderWith({ 'a.txt': 'private' }), join(linked, 'shop/files'));
    assert.match(check(linked).reasons, /the link files leads out of the workspace/);
  });

  it("does not download a schema's references", async () => {
    let requests = 0;
    const server = createServer((_, response) => response.end(`{"title": "${++requests}"}`)).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const folder = folderWith(
      chart({
        'shop/values.schema.json': JSON.stringify({
          $ref: `http://127.0.0.1:${(server.address() as { port: number }).port}/a.json`,
        }),
      }),
    );
    const result = check(folder, '--helm-timeout', '20');
    await new Promise((resolve) => server.close(resolve));
    assert.deepEqual([result.findings, requests], [[], 0]);
    assert.match(result.reasons, /remote schemas/);
  });

  it('ends with status 2 when helm or a values file is missing', () => {
    const folder = folderWith(chart());
    const runs = [
      kubeproof(folder, ['check', '--helm'], { env: { PATH: folderWith() } }),
      kubeproof(folder, ['check', '--helm', '--helm-values', 'gone.yaml']),
    ];
    assert.deepEqual(
      runs.map(({ status }) => status),
      [2, 2],
    );
    assert.match(runs.map(({ stderr }) => stderr).join(), /helm cannot be run[^]*gone.yaml: no such file/);
  });
});

describe('helm in the language server', () => {
  const name = 'shop/templates/service.yaml';
  const faulty = SERVICE.replace('{{ .port }}', 'http');
  const start = (folder, isTrusted) =>
    startLanguageServer(folder, {
      initializationOptions: { isTrusted, settings: { helm: { enabled: true, path: program('renderers', 'helm') } } },
    });
  const save = (server) =>
    server.connection.sendNotification('textDocument/didSave', { textDocument: { uri: server.uri(name) } });

  it('renders every chart for Check Workspace, and then follows the disk', async () => {
    const folder = folderWith(chart({ [name]: faulty }));
    const moved = name.replace(/[^/]*$/, 'moved.yaml');
    const server = await start(folder, true);
    try {
      assert.equal((await server.connection.sendRequest<{ errors }>(CHECK_WORKSPACE, {})).errors, 1);
      renameSync(join(folder, name), join(folder, moved));
      await server.changedOnDisk(name, moved);
      await server.diagnostics(moved);
      await server.diagnostics(name, (diagnostics) => diagnostics.length === 0);
      writeFiles(folder, { [moved]: SERVICE });
      await server.changedOnDisk(moved);
      await server.diagnostics(moved, (diagnostics) => diagnostics.length === 0);
    } finally {
      server.stop();
    }
  });

  it('marks the values that findings come from, and no others', async () => {
    const values = 'other: 70000\nport: 70000\nmore:\n  type: Nodeport\n  clusterIp: None\n';
    const template =
      'apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  {{- toYaml .Values.more | nindent 2 }}\n  ports:\n    - port: {{ .Values.port }}\n      targetPort: 70000\n';
    const valuesFile = name.replace(/templates.*/, 'values.yaml');
    const folder = folderWith(chart({ [name]: template }));
    writeFiles(folder, { [valuesFile]: values });
    const server = await start(folder, true);
    try {
      await server.open(valuesFile, values);
      assert.deepEqual(
        (await server.diagnostics(valuesFile)).map(({ range }) => range.start.line),
        [1, 3, 4],
      );
    } finally {
      server.stop();
    }
  });

  it('renders on opening and on saving, in a trusted workspace only', async () => {
    const folder = folderWith(chart({ [name]: faulty }));
    const [untrusted, trusted] = [await start(folder, false), await start(folder, true)];
    try {
      for (const server of [untrusted, trusted]) await server.open(name, faulty);
      await save(untrusted);
      assert.equal((await trusted.diagnostics(name))[0].range.start.line, 10);
      writeFiles(folder, { [name]: SERVICE });
      await trusted.change(name, SERVICE);
      await save(trusted);
      await trusted.diagnostics(name, (diagnostics) => diagnostics.length === 0);
      await untrusted.connection.sendRequest(CHECK_WORKSPACE, {});
      const { notChecked } = await untrusted.connection.sendRequest<Status>(GET_STATUS, {});
      assert.match(notChecked[0].reason, /render them with/);
    } finally {
      for (const server of [untrusted, trusted]) server.stop();
    }
  });
});
