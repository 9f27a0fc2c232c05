import assert from 'node:assert/strict';
import { conflict } from '../../../server/src/rules/api/conflict';
import { invalidValue } from '../../../server/src/rules/api/invalid-value';
import { ruleCost } from '../../../server/src/rules/cel/rule-cost';
import { poolFiles, SIZES } from '../../../server/src/rules/custom/examples';
import { requiredField } from '../../../server/src/rules/schema/required-field';
import { findingsOf, testRule } from '../../support/rule-tester';

const withSchema = (...lines) => poolFiles(lines, []);
const changed = (from, to) => ({ 'crd.yaml': withSchema(...SIZES)['crd.yaml'].replaceAll(from, to) });
const secondVersion = (storage) => ({
  'crd.yaml': `${withSchema(...SIZES)['crd.yaml']}    - {name: v2, served: true, storage: ${storage}, schema: {openAPIV3Schema: {type: object}}}\n`,
});

describe('a CRD', () => {
  testRule(conflict, {
    'has one storage version': {
      files: secondVersion('«true»'),
      fixed: secondVersion('false'),
      message: /exactly one version marked as storage/,
    },
    'is named after its plural and group': {
      files: changed('pools.build.example.com', '«pool.build.example.com»'),
      fixed: withSchema(...SIZES),
    },
    'has no $ref': { files: withSchema('«$ref»: "#/definitions/Spec"') },
    'names no type in a branch': { files: withSchema('anyOf: [{«type»: object}]'), message: /structural/ },
    'may name integer and string there': {
      files: withSchema(
        'properties:',
        '  a: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}',
      ),
    },
  });

  testRule(requiredField, {
    'types every field, also below items': {
      files: withSchema('properties:', '  a: {type: array, «items»: {properties: {b: {type: string}}}}'),
      fixed: withSchema('properties:', '  a: {type: array, items: {properties: {b: {type: string}}, type: object}}'),
    },
    'needs approval in a protected group': {
      files: {
        'crd.yaml': changed('example.com', 'k8s.io')['crd.yaml'].replace(
          'group: build.k8s.io',
          'group: «build.k8s.io»',
        ),
      },
    },
    'needs none below x-k8s.io': { files: changed('example.com', 'x-k8s.io') },
  });

  testRule(invalidValue, {
    'has patterns that Go can read': {
      files: withSchema('properties:', '  a: {type: string, pattern: «"^(?!x)"»}'),
      message: /valid regular expression/,
    },
    'has defaults that fit': {
      files: withSchema('properties:', '  a: {type: integer, maximum: 3, default: «4»}'),
      message: /less than or equal to 3/,
    },
  });

  const listRule = (bound, rule) =>
    withSchema(
      'properties:',
      `  a: {type: array, items: {type: integer}${bound}}`,
      'x-kubernetes-validations:',
      `  - rule: ${rule}`,
    );
  const DISTINCT = 'self.a.all(x, self.a.exists_one(y, x == y))';

  testRule(ruleCost, {
    'bounds the lists that its rules go through': {
      files: listRule('', `«${DISTINCT}»`),
      message: /Add maxItems/,
      severity: 'error',
    },
    'may go through a short list twice': { files: listRule(', maxItems: 64', DISTINCT) },
  });

  it('is not blamed for what is filled in later', () => {
    assert.deepEqual(
      findingsOf(withSchema('properties:', '  a:', '    type: ${TYPE}', '    default: ${VALUE}', '  b: ${SCHEMA}')).map(
        ({ message }) => message,
      ),
      [],
    );
  });
});
