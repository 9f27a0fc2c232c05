// Tests of rows of the reference table.
import assert from 'node:assert/strict';
import { outputsOf } from '../../server/src/kubernetes/references/outputs';
import { referencesOf } from '../../server/src/kubernetes/references/references';
import { writtenResources } from '../../server/src/kubernetes/resource';
import { object } from './objects';
import { ROOT, workspaceOf } from './workspace';

/**
 * Each case is `[apiVersion and kind, the fields of an object "shop/it", ...what it names or makes]`.
 * A reference reads `Kind namespace/name`, then `?` if optional, `[keys]` and `:port`. An output reads `makes Kind name`.
 */
export function testRows(subject, cases) {
  describe(`the reference table: ${subject}`, () => {
    for (const [type, fields, ...expected] of cases) {
      it(`${type} ${fields}`, () => {
        const [apiVersion, kind] = type.split(' ');
        const isMetadata = fields.startsWith('annotations:');
        const text = object(apiVersion, kind, 'shop/it', isMetadata ? '' : fields, isMetadata ? fields : '');
        const [resource] = workspaceOf({ 'a.yaml': text }).db.get(writtenResources, `${ROOT}/a.yaml`);
        const outputs = outputsOf(resource).map((output) => `makes ${output.kind} ${output.name}`);
        assert.deepEqual([...referencesOf(resource).map(describeLink), ...outputs], expected);
      });
    }
  });
}

function describeLink({ kind, namespace, name, optional, keys, port }) {
  const parts = [optional && '?', keys.length > 0 && `[${keys.map(({ text }) => text)}]`, port && `:${port.text}`];
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}${parts.filter(Boolean).join('')}`;
}
