import assert from 'node:assert/strict';
import { chartStore } from '../../../server/src/deploy/helm/store';
import { misspeltValue } from '../../../server/src/rules/helm/misspelt-value';
import { valueQuantity } from '../../../server/src/rules/helm/value-quantity';
import { valueShape } from '../../../server/src/rules/helm/value-shape';
import { valuesSchema } from '../../../server/src/rules/helm/values-schema';
import { application, helmRelease, inFolder, SHOP, withChart } from '../../support/releases';
import { testRule } from '../../support/rule-tester';
import { workspaceOf } from '../../support/workspace';

const prepare = withChart();
const release = (values, rest?) => ({ 'release.yaml': helmRelease(values, rest) });
const schemaOf = (schema, files = {}) => withChart({ 'values.schema.json': JSON.stringify(schema), ...files });
const FROM_MAP = 'valuesFrom: [{ kind: ConfigMap, name: values }]';
const valuesMap = (text, key = 'values.yaml') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: values, namespace: shop }\ndata:\n  ${key}: ${text}\n`;

testRule(misspeltValue, {
  'offers the key that the chart reads': {
    prepare,
    files: release('image:\n  «pullPolciy»: Always'),
    fixed: release('image:\n  pullPolicy: Always'),
    safe: false,
  },
  'leaves alone what is printed as it is, what holds an anchor, and what other values read': {
    prepare,
    files: release('podLabels: { tiers: a }\nservices: &s 1\nimages: x\nargs: ["{{ .Values.images }}"]'),
  },
  'lies in the file that a generator packs': {
    prepare,
    files: {
      ...release('debug: true', FROM_MAP),
      'kustomization.yaml':
        'resources: [release.yaml]\nnamespace: shop\nconfigMapGenerator: [{ name: values, files: [values.yaml=mine.yaml] }]\n',
      'mine.yaml': '«replicaCont»: 2\n',
    },
  },
  "lies in an Application's string of values": {
    prepare,
    files: { 'a.yaml': application('values: |\n  «replicaCont»: 2') },
  },
  "lies on an Application's parameter": {
    prepare,
    files: { 'a.yaml': application('parameters: [{ name: «image.pullPolciy», value: Always }]') },
    fixed: false,
  },
  'reads helmCharts': {
    prepare,
    files: {
      'kustomization.yaml':
        'helmCharts:\n  - { name: shop, repo: https://charts.example.com, valuesFile: v.yaml, valuesInline: { «debgu»: true } }\n',
      'v.yaml': '«replicaCont»: 2\n',
    },
  },
  "checks a chart's own values files": {
    files: inFolder('shop', {
      ...SHOP,
      'values.yaml': SHOP['values.yaml'].replace('replicaCount', '«replicaCont»'),
      'values-prod.yaml': 'service: { «tpye»: NodePort }\n',
    }),
  },
  'follows a variable that stands for values, until it is given another meaning': {
    prepare: withChart({
      'templates/a.yaml': `
        {{ $all := deepCopy .Values }}{{ $all = merge (get .Values "java") $all }}{{ $all.cpuLimits }}
        {{ $db := $all.database | default dict }}{{ $db.hostname }}
        {{ range $i, $db := .Values.args }}{{ $db.username }}{{ end }}`,
    }),
    files: release('«cpuLimit»: 1\ndatabase: { «hostnme»: a, usernme: b }'),
  },
  'leaves alone a line that is also given to another chart, which may read it': {
    prepare: (db) =>
      db.set(chartStore, {
        find: ({ name }) => (name === 'shop' ? '/shop.tgz' : undefined),
        read: () => new Map(Object.entries(SHOP)),
      }),
    files: {
      ...release('«debgu»: true', FROM_MAP),
      'other.yaml': helmRelease('debgu: true', FROM_MAP).replace(/(name|chart): shop/g, '$1: other'),
      'values.yaml': valuesMap('"replicaCont: 2"'),
    },
  },
  "follows a subchart's alias": {
    prepare: withChart({
      'Chart.yaml': 'name: shop\ndependencies: [{ name: db, alias: store }]\n',
      'charts/db-1.tgz/Chart.yaml': 'name: db\n',
      'charts/db-1.tgz/templates/a.yaml': '{{ .Values.storageSize }}',
    }),
    files: release('store: { «storagSize»: 1Gi }'),
  },
});

testRule(valueShape, {
  'finds a scalar for a mapping or list, and a mapping for a switch': {
    prepare,
    files: release('image: «shop:1»\nargs: «--fast»\n«debug»: { enabled: false }'),
    message: [/as a mapping/, /as a list/, /as true or false/],
  },
  'trusts a chart that asks for the kind': {
    prepare: withChart({ 'templates/_image.tpl': '{{ if kindIs "string" .Values.image }}{{ end }}' }),
    files: release('image: shop:1'),
  },
  'is quiet about placeholders and empty values': {
    prepare,
    files: release('image: ${IMAGE}\nargs: ""\nservice: null'),
  },
});

testRule(valueQuantity, {
  'needs no chart': {
    files: release(
      'agent:\n  resources: { limits: { cpu: «nil», memory: 2Gi }, requests: { cpu: null, memory: "${MEMORY}" } }',
    ),
  },
});

const counted = { properties: { replicaCount: { type: 'integer', maximum: 9 } } };
const demanding = { required: ['replicaCount', 'domain'] };
const form = (type, required) => ({
  additionalProperties: false,
  required: [required],
  properties: { type: { const: type }, [required]: { type: 'string' } },
});
const volumes = { properties: { volume: { oneOf: [form('claim', 'size'), form('secret', 'name')] } } };
const LIBRARY = 'https://example.com/library/values.schema.json';

testRule(valuesSchema, {
  'names the demand': { prepare: schemaOf(counted), files: release('replicaCount: «10»'), message: /"maximum: 9"/ },
  'judges only the value that wins': {
    prepare: schemaOf(counted),
    files: { ...release('replicaCount: 2', FROM_MAP), 'values.yaml': valuesMap('"replicaCount: many"') },
  },
  'lets targetPath win over values, typed as by --set': {
    prepare: schemaOf(counted),
    files: {
      ...release(
        'replicaCount: many',
        'valuesFrom: [{ kind: ConfigMap, name: values, valuesKey: count, targetPath: replicaCount }]',
      ),
      'values.yaml': valuesMap('«"12"»', 'count'),
    },
    message: /not 12/,
  },
  "never shows a Secret's value": {
    prepare: schemaOf(counted),
    files: {
      ...release('debug: true', 'valuesFrom: [{ kind: Secret, name: values }]'),
      'values.yaml': valuesMap('"replicaCount: hunter2"')
        .replace('ConfigMap', 'Secret')
        .replace('data:', 'stringData:'),
    },
  },
  'counts defaults towards what is required': {
    prepare: schemaOf(demanding),
    files: { 'release.yaml': helmRelease('debug: true').replace('values:', '«values»:') },
    message: /requires "domain"/,
  },
  'requires nothing while values are out of view': {
    prepare: schemaOf(demanding),
    files: release('debug: true', FROM_MAP),
  },
  'is quiet where validation is off': {
    prepare: schemaOf(counted),
    files: release('replicaCount: many', 'install: { disableSchemaValidation: true }'),
  },
  'speaks of the form that was meant': {
    prepare: schemaOf(volumes),
    files: release('volume: { type: secret, name: a, «size»: 1Gi }'),
    message: /allows no "size" in "volume"/,
  },
  'lists the forms when none is meant': {
    prepare: schemaOf(volumes),
    files: release('volume: { type: «disk», name: a }'),
    message: /"claim" or "secret"/,
  },
  'lets a placeholder fit any form': {
    prepare: schemaOf(volumes),
    files: release('volume: { type: "${TYPE}", name: a }'),
  },
  "finds a remote schema in the chart's library": {
    prepare: schemaOf(
      { $ref: LIBRARY },
      {
        'charts/lib/Chart.yaml': 'name: lib\ntype: library\n',
        'charts/lib/values.schema.json': JSON.stringify({ $id: LIBRARY, allOf: [{ $ref: 'schemas/count.json' }] }),
        'charts/lib/schemas/count.json': JSON.stringify(counted),
      },
    ),
    files: release('replicaCount: «many»'),
  },
  'checks the rest beside a schema that is not at hand': {
    prepare: schemaOf({ properties: { ...counted.properties, image: { not: { $ref: LIBRARY } } } }),
    files: release('replicaCount: «many»\nimage: { repository: a }'),
  },
  'checks the subcharts that are switched on': {
    prepare: withChart({
      'Chart.yaml':
        'name: shop\ndependencies: [{ name: db, condition: db.enabled }, { name: db, alias: spare, condition: spare.enabled }]\n',
      'charts/db/Chart.yaml': 'name: db\n',
      'charts/db/values.schema.json': JSON.stringify(counted),
    }),
    files: release('db: { replicaCount: «many» }\nspare: { enabled: false, replicaCount: many }'),
  },
});

describe('charts of releases', () => {
  it('are said to be missing', () => {
    const workspace = workspaceOf(release('replicaCont: 2'));
    assert.deepEqual(workspace.allFindings(), []);
    assert.match([...workspace.notChecked().keys()].join(), /1 missing chart;.*kubeproof download/);
  });
});
