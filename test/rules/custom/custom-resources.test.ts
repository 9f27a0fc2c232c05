import assert from 'node:assert/strict';
import { brokenRule } from '../../../server/src/rules/custom/broken-rule';
import { poolFiles, SIZES } from '../../../server/src/rules/custom/examples';
import { invalidCustomValue } from '../../../server/src/rules/custom/invalid-value';
import { missingMetadata } from '../../../server/src/rules/custom/missing-metadata';
import { unevaluatedRule } from '../../../server/src/rules/custom/unevaluated-rule';
import { unknownCustomField } from '../../../server/src/rules/custom/unknown-field';
import { unservedVersion } from '../../../server/src/rules/custom/unserved-version';
import { unknownField } from '../../../server/src/rules/schema/unknown-field';
import { findingsOf, testRule } from '../../support/rule-tester';
import { ROOT, workspaceOf } from '../../support/workspace';

/** A pool whose spec has one field, `a`. */
const field = (schema, value) => poolFiles(['properties:', `  a: ${schema}`], ['spec:', `  a: ${value}`]);
const ruled = (rule, spec, more: string[] = []) =>
  poolFiles(
    [
      ...SIZES,
      '  names: {type: array, items: {type: string}}',
      'x-kubernetes-validations:',
      `  - rule: "${rule}"`,
      ...more,
    ],
    spec,
  );
const placed = (crd, pool, files = field('{type: integer}', '«one»')) => ({
  [crd]: files['crd.yaml'],
  [pool]: files['pool.yaml'],
});
const mutatingWebhook = (group) => ({
  'webhook.yaml': `
    apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: build}
    webhooks:
      - name: defaults.example.com
        rules: [{apiGroups: ["${group}"], apiVersions: [v1], resources: [pools], operations: [CREATE]}]`,
});
const LENIENT = field('{type: string}', 'one');

testRule(invalidCustomValue, {
  'quotes a bare boolean': {
    files: field('{type: string}', '«yes»'),
    fixed: field('{type: string}', '"yes"'),
    severity: 'error',
    safe: true,
  },
  'mends a choice': {
    files: field('{type: string, enum: [Fast, Safe]}', '«fast»'),
    fixed: field('{type: string, enum: [Fast, Safe]}', 'Fast'),
  },
  'reads patterns as Go does': { files: field('{type: string, pattern: "(?i)^[[:alpha:]]+$"}', 'Abc') },
  'runs patterns in linear time': {
    files: field('{type: string, pattern: "^(a+)+$"}', `«${'a'.repeat(200)}b»`),
    message: /should match/,
  },
  'takes an integer or a string, but no fraction': {
    files: field('{x-kubernetes-int-or-string: true}', '«1.5»'),
    message: /integer or string/,
  },
  'counts a default as set': { files: poolFiles([...SIZES, 'required: [ceiling]'], ['spec: {}']) },
  'misses a required field': {
    files: poolFiles([...SIZES, 'required: [idle]'], ['«spec»: {}']),
    message: /Required value: "spec" lacks "idle"/,
  },
  "only notes a required field where the operator's webhook may fill it in": {
    files: { ...poolFiles([...SIZES, 'required: [idle]'], ['«spec»: {}']), ...mutatingWebhook('build.example.com') },
    severity: 'info',
  },
  "does not count on a policy engine's webhook": {
    files: { ...poolFiles([...SIZES, 'required: [idle]'], ['«spec»: {}']), ...mutatingWebhook('*') },
    severity: 'error',
  },
  'leaves a misspelt required field to its own rule': {
    files: poolFiles([...SIZES, 'required: [idle]'], ['spec: {idel: 1}']),
  },
  'compares list keys after defaults': {
    files: field(
      '{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [port, protocol], items: {type: object, required: [port], properties: ' +
        '{port: {type: integer}, protocol: {type: string, default: TCP}}}}',
      '[{port: 53}, {port: 53, protocol: UDP}, {port: «53», protocol: TCP}]',
    ),
    message: /Duplicate value/,
  },
  'wants the kind of an embedded object': {
    files: poolFiles(
      ['x-kubernetes-embedded-resource: true', 'x-kubernetes-preserve-unknown-fields: true'],
      ['«spec»: {apiVersion: v1}'],
    ),
    message: /lacks "kind"/,
  },
  'holds the field behind a scale subresource to a count': {
    files: ((files) => ({
      ...files,
      'crd.yaml': `${files['crd.yaml']}      subresources: {scale: {specReplicasPath: .spec.a, statusReplicasPath: .status.a}}\n`,
    }))(field('{type: integer}', '«-1»')),
    message: /non-negative/,
  },
  'is quiet about a placeholder': { files: field('{type: integer, minimum: 1}', '${SIZE}') },
  'only warns by a CRD in another folder': { files: placed('crds/crd.yaml', 'pools/pool.yaml'), severity: 'warning' },
  'is sure of a CRD in a configured folder': {
    files: placed('crds/deep/crd.yaml', 'pools/pool.yaml'),
    settings: { crdFolders: [`${ROOT}/crds`] },
    severity: 'error',
  },
  'takes the nearest CRD': {
    files: { ...placed('a/crd.yaml', 'a/pool.yaml'), 'b/crd.yaml': LENIENT['crd.yaml'] },
    severity: 'error',
  },
  'is quiet when one of two equally near CRDs accepts': {
    files: { ...LENIENT, 'other-crd.yaml': field('{type: integer}', '')['crd.yaml'] },
  },
  'judges by the CRD as an overlay patches it': {
    files: {
      ...placed('base/crd.yaml', 'overlay/pool.yaml', field('{type: integer}', 'one')),
      'base/kustomization.yaml': 'resources: [crd.yaml]\n',
      'overlay/kustomization.yaml': `
        resources: [../base, pool.yaml]
        patches:
          - target: {kind: CustomResourceDefinition}
            patch: '[{op: replace, path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/a/type, value: string}]'`,
    },
  },
});

testRule(unknownCustomField, {
  'offers the near miss': {
    files: poolFiles(SIZES, ['spec:', '  «idel»: 1']),
    fixed: poolFiles(SIZES, ['spec:', '  idle: 1']),
    severity: 'error',
  },
  'moves a misplaced field': {
    files: poolFiles(SIZES, ['spec:', '  ceiling: 2', '«idle»: 1']),
    fixed: poolFiles(SIZES, ['spec:', '  ceiling: 2', '  idle: 1']),
  },
  "is not judged by the stub in another test's data": {
    files: {
      'parser/testdata/crd.yaml': poolFiles(SIZES, [])['crd.yaml'],
      'deploy/pool.yaml': poolFiles(SIZES, ['spec: {zone: a}'])['pool.yaml'],
    },
  },
  "is judged by the CRD of its own test's data": {
    files: {
      'testdata/crds/crd.yaml': poolFiles(SIZES, [])['crd.yaml'],
      'testdata/in/pool.yaml': poolFiles(SIZES, ['spec: {«zone»: a}'])['pool.yaml'],
    },
    severity: 'warning',
  },
  'allows nothing in an object without properties': { files: field('{type: object}', '{«b»: 1}') },
  'allows anything where unknown fields are preserved': {
    files: field('{type: object, x-kubernetes-preserve-unknown-fields: true}', '{b: {c: 1}}'),
  },
});

const nameless = (kind, body) => ({
  ...poolFiles(SIZES, []),
  'pool.yaml': `apiVersion: build.example.com/v1\nkind: ${kind}\n${body}\n`,
});

testRule(missingMetadata, {
  'misses it where a CRD has the kind': { files: nameless('«Pool»', 'spec: {idle: 1}'), severity: 'error' },
  'leaves another kind alone': { files: nameless('Settings', 'spec: {idle: 1}') },
  'leaves a file without a spec alone': { files: nameless('Pool', 'verbose: true') },
});

testRule(unknownField, {
  "checks a custom resource's metadata": {
    files: poolFiles(SIZES, ['  «lables»: {a: b}', 'spec: {}']),
    severity: 'error',
  },
});

testRule(brokenRule, {
  "shows the CRD's message": {
    files: ruled('self.idle <= self.ceiling', ['«spec»: {idle: 12}'], ['    message: too many']),
    message: /too many/,
    severity: 'error',
  },
  'shows the rule where there is no message': {
    files: ruled('self.idle <= self.ceiling', ['«spec»: {idle: 12}']),
    message: /failed rule: self\.idle <= self\.ceiling/,
  },
  'computes a message and points at the field path': {
    files: ruled(
      'self.idle <= self.ceiling',
      ['spec: {idle: «12»}'],
      ['    fieldPath: .idle', `    messageExpression: "'at most %d'.format([self.ceiling])"`],
    ),
    message: /at most 10/,
  },
  'reports a field that the rule needs': {
    files: ruled('self.idle < 3', ['«spec»: {}']),
    message: /no such key: idle/,
  },
  'does not run a rule for updates': { files: ruled('self.idle > oldSelf.idle', ['spec: {idle: 1}']) },
  'runs a rule with an optional old value as on creation': {
    files: ruled('oldSelf.hasValue() || self.idle > 1', ['«spec»: {idle: 1}'], ['    optionalOldSelf: true']),
    severity: 'error',
    message: /update of an existing object may pass/,
  },
  'is quiet when the result hangs on a placeholder': {
    files: ruled("self.idle < 3 || self.names.exists(n, n == 'a')", [
      'spec:',
      '  idle: 5',
      '  names:',
      '    - ${NAME}',
    ]),
  },
  'reports what holds whatever the placeholder is': {
    files: ruled('self.idle < 3 && self.ceiling < 3', ['«spec»:', '  idle: ${IDLE}']),
  },
  'takes an escaped name for no placeholder': {
    files: poolFiles(
      ['properties: {namespace: {type: string}}', 'x-kubernetes-validations: [{rule: "self.__namespace__ != \'a\'"}]'],
      ['«spec»: {namespace: a}'],
    ),
  },
  'computes with durations': {
    files: ruled("duration(string(self.idle) + 'm') <= duration('1h')", ['«spec»: {idle: 61}']),
  },
  'lets one true side make up for a side that fails': {
    files: ruled('self.idle > 1 || self.ceiling == 10', ['spec: {}']),
  },
  'waits for the shape to be right': { files: ruled('self.idle < 3', ['spec: {idel: 1}']) },
});

const NAMES = `[${Array.from({ length: 60 }, (_, index) => `n${index}`).join(', ')}]`;

testRule(unevaluatedRule, {
  'gives up on nested loops': {
    files: ruled(
      "self.names.all(a, self.names.all(b, self.names.all(c, self.names.all(d, self.names.all(e, a != '')))))",
      [`«spec»: {names: ${NAMES}}`],
    ),
    message: /costs more/,
    severity: 'hint',
  },
  'gives up on values that double': {
    files: ruled(`self.names${'.map(x, [x, x])'.repeat(40)} == []`, ['«spec»: {names: [a]}']),
    message: /costs more/,
  },
  'says nothing about a placeholder': { files: ruled('self.idle < 3', ['spec:', '  idle: ${IDLE}']) },
});

testRule(unservedVersion, {
  'lists the served versions': {
    files: poolFiles(SIZES, ['spec: {}'], 'apiVersion: «build.example.com/v2»\nkind: Pool'),
    message: /It serves "v1"/,
    severity: 'error',
  },
  'doubts a near miss of a kind': {
    files: poolFiles(SIZES, ['spec: {}'], 'apiVersion: build.example.com/v1\nkind: «Pools»'),
    fixed: poolFiles(SIZES, ['spec: {}']),
    severity: 'warning',
  },
});

describe('custom resources', () => {
  const widget = (name) => `apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: ${name}\n`;

  it('without a CRD are listed once, and not marked', () => {
    const files = { 'a.yaml': widget('a'), 'b.yaml': widget('b') };
    const workspace = workspaceOf(files);
    assert.deepEqual(workspace.allFindings(), []);
    assert.deepEqual(
      [...workspace.notChecked()].map(([reason, paths]) => [reason, paths.length]),
      [['Widget of example.com/v1, which has no CRD in view', 2]],
    );
  });

  it('are judged again when their CRD is edited', () => {
    const workspace = workspaceOf(LENIENT);
    assert.deepEqual(workspace.allFindings(), []);
    const stricter = field('{type: integer}', 'one');
    workspace.setText(`${ROOT}/crd.yaml`, stricter['crd.yaml']);
    assert.deepEqual(
      workspace.allFindings().map(({ message }) => message),
      findingsOf(stricter).map(({ message }) => message),
    );
    assert.equal(workspace.allFindings().length, 1);
  });

  it('survive defaults that multiply', () => {
    const nested = (depth) =>
      depth === 0
        ? '{type: string}'
        : `{type: array, default: [${'{}, '.repeat(9)}{}], items: {type: object, properties: {a: ${nested(depth - 1)}}}}`;
    assert.deepEqual(findingsOf(poolFiles(['properties:', `  a: ${nested(12)}`], ['spec: {}'])), []);
  });

  it('keep a secret value out of a computed message', () => {
    const rule = ['x-kubernetes-validations:', '  - rule: "false"', `    messageExpression: "'bad: ' + self.password"`];
    const [finding] = findingsOf(
      poolFiles(['properties:', '  password: {type: string}', ...rule], ['spec: {password: open-sesame}']),
    );
    assert.match(finding.message, /failed rule: false/);
  });
});
