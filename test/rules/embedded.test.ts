import { collectorFile } from '../../server/src/rules/embedded/collector-file';
import { collectorPipeline } from '../../server/src/rules/embedded/collector-pipeline';
import { cron } from '../../server/src/rules/embedded/cron';
import { goTemplate } from '../../server/src/rules/embedded/go-template';
import { inputFile } from '../../server/src/rules/embedded/input-file';
import { promql } from '../../server/src/rules/embedded/promql';
import { syntax } from '../../server/src/rules/embedded/syntax';
import { systemdUnit } from '../../server/src/rules/embedded/systemd-unit';
import { testRule } from '../support/rule-tester';

const object = (apiVersion, kind, ...lines) => ({
  'a.yaml': [`apiVersion: ${apiVersion}`, `kind: ${kind}`, 'metadata: {name: a}', ...lines, ''].join('\n'),
});
const block = (key, lines) => [`  ${key}: |`, ...lines.map((line) => `    ${line}`)];
const configMap = (key, ...lines) => object('v1', 'ConfigMap', 'data:', ...block(key, lines));
const helmChart = (...lines) => object('helm.cattle.io/v1', 'HelmChart', 'spec:', ...block('valuesContent', lines));

testRule(syntax, {
  'points at the inner line of YAML': {
    files: configMap('a.yaml', 'a: 1', '---', 'b: «run -H x»: y'),
    severity: 'warning',
    message: /^"a.yaml" is not valid YAML: a value cannot hold/,
  },
  'finds a key that is set twice': { files: configMap('a.yml', 'a: 1', '«a»: 2') },
  'lets Fluent Bit repeat a key': {
    files: configMap('a.yaml', 'pipeline:', '  filters:', '  - add: a b', '    add: c d'),
  },
  'is certain about Helm values': { files: helmChart('a: «*b»', 'b: &b 1'), severity: 'error' },
  "reads an Application's values": {
    files: object(
      'argoproj.io/v1alpha1',
      'Application',
      'spec:',
      '  sources:',
      '    - helm: {values: "a: 1\\n«a»: 2"}',
    ),
  },
  "reads an Application's values file": {
    files: {
      ...object(
        'argoproj.io/v1alpha1',
        'Application',
        'spec:',
        '  sources:',
        '    - {repoURL: "https://charts.example.com", chart: a, helm: {valueFiles: [$own/apps/a/v.yaml]}}',
        '    - {repoURL: "https://git.example.com/own", ref: own}',
      ),
      'apps/a/v.yaml': 'a: «b»: c\n',
    },
  },
  'finds a missing comma in JSON': { files: configMap('a.json', '{"a": 1', ' «"b"»: 2}'), message: /comma is missing/ },
  'finds JSON that is not closed': { files: configMap('a.json', '{"a": [1«]»'), message: /close brace expected/ },
  'finds a fault beside placeholders': { files: configMap('a.json', '{"a": ${A},', '"b": "{{x}}",', '"c": 1«,»}') },
  'reads JSON in a quoted string': { files: object('v1', 'ConfigMap', `data: {a.json: '{"a": 1«,»}'}`) },
  'reads TOML': { files: configMap('a.toml', '[a]', 'b = «c»'), message: /not valid TOML: / },
  "quotes nothing of a Secret's text": {
    files: object('v1', 'Secret', 'stringData:', ...block('a.toml', ['a = «swordfish»'])),
    message: /^(?!.*swordfish)/,
  },
  'accepts JSON with comments': { files: configMap('a.json', '{', '// why', '"a": 1,', '}') },
  'accepts a value on each line': { files: configMap('a.json', '{"a": 1}', '{"a": 2}') },
  "accepts a program's own tags": { files: configMap('a.yaml', 'a: !secret b', 'c: !include d.yaml') },
  'leaves a template alone': { files: configMap('a.yaml', '{{- range .A }}', '- a: 1', '  a: 2', '{{- end }}') },
  'leaves variables alone': { files: configMap('a.toml', 'a = $PORT', 'b = ${B}') },
  "leaves a program's own marks alone": { files: configMap('a.yaml', 'a: %env(A)%') },
  'leaves other keys alone': { files: configMap('a.yaml.tmpl', 'a: b: c') },
});

const packing = (entry, name, text) => ({ 'kustomization.yaml': `${entry}\n`, [name]: text });

testRule(inputFile, {
  'takes the language from the key': {
    files: packing('secretGenerator: [{name: a, files: [a.json=input]}]', 'input', '{"a": 1«,»}\n'),
    severity: 'warning',
  },
  'leaves a file alone that SOPS has encrypted whole': {
    files: packing(
      'secretGenerator: [{name: a, files: [a.toml]}]',
      'a.toml',
      '{\n\t"data": "ENC[AES256_GCM,data:AAAA,type:str]",\n\t"sops": {}\n}\n',
    ),
  },
  'is certain about a values file': {
    files: packing('helmCharts: [{name: a, valuesFile: v.yaml}]', 'v.yaml', 'a: «b»: c\n'),
    severity: 'error',
  },
  'leaves a manifest to the other rules': {
    files: packing(
      'configMapGenerator: [{name: a, files: [m.yaml]}]',
      'm.yaml',
      'apiVersion: v1\nkind: Pod\na: b: c\n',
    ),
  },
});

const alert = (...lines) =>
  object(
    'monitoring.coreos.com/v1',
    'PrometheusRule',
    'spec:',
    '  groups:',
    '  - name: a',
    '    rules:',
    '    - alert: A',
    ...lines.map((line) => `      ${line}`),
  );

testRule(promql, {
  'finds a matcher outside braces': {
    files: alert('expr: up and on(a) (a «!~» "b")'),
    message: /"!~" is not expected/,
  },
  'points into a folded block': { files: alert('expr: >-', '  sum(up)', '  «=» 1') },
  'finds a bracket that is not closed': { files: alert('expr: (up > «1»') },
  'finds a misspelt function': { files: alert('expr: «increse»(a[5m])'), message: /there is "increase"/ },
  'finds a single backslash': { files: alert('expr: up{a=~"b«\\.»c"}') },
  'finds a broken regular expression': { files: alert('expr: up{a=~«"(b"»}') },
  'accepts ranges and subqueries': {
    files: alert('expr: quantile_over_time(0.9, rate(a[5m] offset 1h)[1h:]) > predict_linear(b[1h], 60)'),
  },
  "accepts another release's function": { files: alert('expr: holt_winters(a[5m], 1, 1)') },
  'leaves variables alone': { files: alert('expr: up > ${LIMIT}') },
  'leaves LogQL alone': { files: alert('expr: count_over_time({a="b"} |= "c" [5m])') },
  'allows MetricsQL beside VictoriaMetrics': {
    files: {
      ...alert('expr: rate(a) default 0'),
      'b.yaml': object('operator.victoriametrics.com/v1beta1', 'VMAlert')['a.yaml'],
    },
  },
});

const secretTemplate = (...lines) =>
  object(
    'external-secrets.io/v1',
    'ExternalSecret',
    'spec:',
    '  target:',
    '    template:',
    '      data:',
    ...lines.map((line) => `        ${line}`),
  );

testRule(goTemplate, {
  'finds a key with no dot beside one that has it': { files: secretTemplate('a: "{{ .a }}"', 'b: "«{{ b_c }}»"') },
  'leaves Jinja alone': { files: secretTemplate('b: "{{ b_c }}"') },
  'finds a block with no end': { files: secretTemplate('a: "«{{ if .a }}»b"') },
  'finds an action that is not closed': { files: alert('annotations: {a: "«{{ $value } b»"}') },
  'finds a misspelt variable': { files: alert('annotations: {a: "«{{ $label.a }}»"}') },
  'accepts variables of its own': {
    files: alert(`annotations: {a: '{{ range $k, $v := $labels }}{{ $k }}{{ printf "}}" $v }}{{ end }}'}`),
  },
});

const backup = (schedule) => object('postgresql.cnpg.io/v1', 'ScheduledBackup', `spec: {schedule: ${schedule}}`);
const velero = (schedule) => object('velero.io/v1', 'Schedule', `spec: {schedule: ${schedule}}`);
const trigger = (type, start) =>
  object('keda.sh/v1alpha1', 'ScaledObject', `spec: {triggers: [{type: ${type}, metadata: {start: ${start}}}]}`);

testRule(cron, {
  'adds the seconds that CloudNativePG reads first': {
    files: backup('«"30 2 * * *"»'),
    fixed: backup('"0 30 2 * * *"'),
    safe: false,
  },
  'accepts seconds first with no day of the week': { files: backup('"0 30 2 * *"') },
  'finds a weekly schedule that lacks its seconds': { files: backup('«"0 3 * * 0"»') },
  'accepts a descriptor': { files: backup('"@daily"') },
  'removes seconds elsewhere': { files: velero('«"0 30 2 * * *"»'), fixed: velero('"30 2 * * *"') },
  'accepts a time zone': { files: velero('"CRON_TZ=Europe/Oslo 30 2 * * *"') },
  "reads KEDA's cron triggers": { files: trigger('cron', '«0 24 * * *»'), message: /between 0 and 23/ },
  'leaves its other triggers alone': { files: trigger('external', 'now') },
});

const pipeline = (defined, used) => [
  `processors: {${defined}}`,
  `service: {pipelines: {logs: {processors: [${used}]}}}`,
];
const collector = (...lines) =>
  object('opentelemetry.io/v1alpha1', 'OpenTelemetryCollector', 'spec:', ...block('config', lines));

testRule(collectorPipeline, {
  'reads a configuration in a string': { files: collector(...pipeline('batch: {}', 'batch, «filter»')) },
  'counts connectors': {
    files: collector('connectors: {count: {}}', 'service: {pipelines: {logs: {exporters: [count]}}}'),
  },
  'judges only namesakes in a ConfigMap': {
    files: configMap('a.yaml', ...pipeline('filter/a: {}', 'batch, «filter/b»')),
  },
});

testRule(collectorFile, {
  "allows for a chart's defaults": {
    files: packing(
      'helmCharts: [{name: a, valuesFile: v.yaml}]',
      'v.yaml',
      `config: {${pipeline('filter/a: {}', 'batch, «filter/b»').join(', ')}}\n`,
    ),
  },
});

const units = (unit) =>
  object('machineconfiguration.openshift.io/v1', 'MachineConfig', `spec: {config: {systemd: {units: [${unit}]}}}`);

testRule(systemdUnit, {
  'names a drop-in': {
    files: units('{name: a.timer, dropins: [{name: «b»}]}'),
    fixed: units('{name: a.timer, dropins: [{name: b.conf}]}'),
  },
});
