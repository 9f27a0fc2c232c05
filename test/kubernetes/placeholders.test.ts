import assert from 'node:assert/strict';
import { findingsOf } from '../support/rule-tester';

const deployment = ({ top = '', spec = '', container = '' }) => `${top}apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  ${spec}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: web:1
          ${container}
`;
const loud = (text) =>
  findingsOf({ 'web.yaml': text })
    .filter(({ severity }) => severity === 'error' || severity === 'warning')
    .map(({ message }) => message);

describe('placeholders', () => {
  const inPlaceOfValues = [
    'replicas: ${N}',
    'replicas: $N',
    'replicas: ${N:=2}',
    'replicas: "${N}"',
    'replicas: ${N:-${M}}',
    'replicas: 1${N}',
    'replicas: ${N/a/b}',
    'replicas: ${{ N }}',
    'replicas: {{ n }}',
    'replicas: {{.N}}',
    'replicas: "{{ n }}"',
    'replicas: {{ n | default("a: b") }}',
    'replicas: {{ .A }}{{ .B }}',
    'replicas: <%= n %>',
    'replicas: ENC[AES256_GCM,data:Mg==,iv:aXY=,tag:dGFn,type:int]',
    'replicas: <path:secret/data/web#replicas>',
    'replicas: <secret:replicas|base64>',
    'replicas: __REPLICAS__',
    'replicas: {REPLICAS}',
    'replicas: "{TENS}0"',
    'replicas: {TENS}0',
    'replicas: {replicas}',
    'replicas: "{tens}0"',
    'replicas: %REPLICAS%',
    'replicas: 1%ONES%',
    'replicas: 1##ONES##',
    'replicas: @web.replicas@',
    'replicas: #{Replicas}#',
    'replicas: "#{Web.Replicas}"',
    'replicas: __replicas__',
    'replicas: $(web.replicas)',
    'replicas: ((replicas))',
    'replicas: <replicas>',
    'replicas: <count | jsonParse>',
    'replicas: ref+vault://web/config#/replicas',
    'strategy: ${STRATEGY}',
    'strategy: ${STRATEGY:={}}',
    'strategy: ${STRATEGY:={type: Recreate}}',
    'strategy: {type: ${TYPE}}',
    'strategy: {type: Re${REST}}',
    'strategy:\n    {{ toYaml .Strategy }}',
    '${FIELD}: 1',
    '{{ field }}: 1',
    'strategy: {{ {"type": kind} | to_json }}',
  ];
  const inContainers = [
    'args: ${ARGS}',
    'args: [${A}, b, $C]',
    'args: [{{ a }}, {{ b }}]',
    'args:\n            - {{ a }}',
    'ports: ${PORTS:=[]}',
    'ports:\n            - ${PORT}',
    'ports: [{containerPort: ${PORT}, name: p-${NAME}}]',
    'resources: {limits: {memory: ${SIZE}Mi}}',
    'imagePullPolicy: $POLICY',
    'workingDir: "{{ index .Dirs "a" }}"',
    'workingDir: ${DIR:=a: b}',
  ];
  for (const part of [
    ...inPlaceOfValues.map((spec) => ({ spec })),
    ...inContainers.map((container) => ({ container })),
  ]) {
    it(`leave ${JSON.stringify(Object.values(part)[0])} alone and the rest checked`, () => {
      assert.deepEqual(loud(deployment(part)), []);
      assert.match(
        loud(deployment(part).replace('image:', 'tty: 7\n          image:')).join(),
        /"tty" must be true or false/,
      );
    });
  }

  const inPlaceOfLines = [
    '${EXTRA}',
    '$EXTRA',
    '{{ extra }}',
    '{{- if .Paused }}\n  paused: true\n  {{- else }}\n  paused: false\n  {{- end }}',
    '{% if paused %}\n  paused: true\n  {% endif %}',
    '%{ if paused }\n  paused: true\n  %{ endif }',
    '<% if paused %>\n  paused: true\n  <% end %>',
    '{# a note #}',
    '${A}${B}',
    '${PAUSE/#yes/paused: true}',
    '#@ if paused:\n  paused: true\n  #@ else:\n  paused: false\n  #@ end',
    '# {{ if .Paused }}\n  paused: true\n  # {{ else }}\n  paused: false\n  # {{ end }}',
  ];
  for (const spec of inPlaceOfLines)
    it(`take a document with ${JSON.stringify(spec)} for a template`, () =>
      assert.deepEqual(loud(deployment({ spec })), []));

  it('take a value that ytt supplies for unknown', () =>
    assert.deepEqual(loud(deployment({}).replace('name: web', 'name: #@ data.values.name')), []));

  it('take a name that YAML reads as a comment for unknown', () => {
    for (const name of ['#{Name}#', '##NAME##'])
      assert.deepEqual(loud(deployment({}).replace('name: web', `name: ${name}`)), []);
  });

  it('take the document below a ytt annotation for a template, and only that', () => {
    const overlay =
      '#@overlay/match by=overlay.all\n#@overlay/match-child-defaults missing_ok=True\n---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replicas: 2}\n';
    assert.deepEqual(loud(overlay), []);
    assert.equal(loud(`${deployment({ spec: 'replicas: two' })}${overlay}`).length, 1);
  });

  it('include a name with a dash only where Terraform renders the file', () => {
    const files = { 'files/web.yaml': deployment({ spec: 'replicas: ${web-replicas}' }) };
    const module = 'locals { web = templatefile("files/web.yaml", { web-replicas = 2 }) }';
    assert.equal(findingsOf(files).length, 1);
    assert.deepEqual(findingsOf({ ...files, 'main.tf': module }), []);
  });

  it('do not excuse a syntax error elsewhere', () =>
    assert.equal(loud(deployment({ spec: 'replicas: ${N}', container: 'workingDir: a: b' })).length, 1));

  it('are not a price, a pattern or a reference to an environment variable', () => {
    for (const value of ['$5', 'a$', '$(N)', '50%', 'self.__namespace__', 'a@example.com'])
      assert.equal(loud(deployment({ spec: `replicas: ${value}` })).length, 1, value);
  });
});
