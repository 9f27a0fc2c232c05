import assert from 'node:assert/strict';
import { typeTables } from '../../../server/src/rules/api/kinds';
import { partsOf } from '../../../server/src/rules/api/constraints';
import { builtInType } from '../../../server/src/schema/pack';
import { findingsOf } from '../../support/rule-tester';
import { readCorpus } from '../../real/differential/mutants';

const entries = typeTables.flatMap((table) => Object.entries(table));

describe('the tables of constraints', () => {
  it('name only types that exist', () => {
    assert.deepEqual(
      entries.map(([type]) => type).filter((type) => !builtInType(type, '1.34')),
      [],
    );
  });

  it('name only fields that their types have', () => {
    const fields = entries.flatMap(([type, spec]) =>
      partsOf(spec).flatMap((part) =>
        typeof part === 'function' ? [] : Object.keys(part).map((name) => [type, name]),
      ),
    );
    // Both kinds of webhook share one spec.
    assert.deepEqual(
      fields.filter(([type, name]) => !builtInType(type, '1.34')?.fields?.[name] && name !== 'reinvocationPolicy'),
      [],
    );
  });

  it('find nothing when any one value of a valid object is unknown', () => {
    const files = {};
    const vary = (root, holder) => {
      for (const [key, value] of Object.entries(holder)) {
        if (holder === root && (key === 'apiVersion' || key === 'kind')) continue;
        holder[key] = '${UNKNOWN}';
        files[`${Object.keys(files).length}/a.yaml`] = JSON.stringify(root);
        holder[key] = value;
        if (typeof value === 'object') vary(root, value);
      }
    };
    for (const object of readCorpus()) vary(object, object);
    const findings = findingsOf(files, { settings: { kubernetesVersion: '1.34' } }).filter(({ rule }) =>
      /^(api|schema)\//.test(rule),
    );
    assert.deepEqual(
      findings.map(({ file, message }) => `${message} ${files[file.replace('/project/', '')]}`).slice(0, 5),
      [],
    );
  });
});
