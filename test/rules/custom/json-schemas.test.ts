import { invalidCustomValue } from '../../../server/src/rules/custom/invalid-value';
import { unknownCustomField } from '../../../server/src/rules/custom/unknown-field';
import { testRule } from '../../support/rule-tester';

const schemaWith = (spec, more = {}) => JSON.stringify({ type: 'object', properties: { spec }, ...more }, null, 1);
const CLOSED = schemaWith({ type: 'object', additionalProperties: false, properties: { size: { type: 'integer' } } });
const shelf = (spec) => `apiVersion: shop.example/v1\nkind: Shelf\nmetadata: {name: top}\nspec: ${spec}\n`;
const inFolder = (path, spec, schema = CLOSED) => ({
  files: { '.kubeproof.yaml': 'crdFolders: [crds]', [`crds/${path}`]: schema, 'a.yaml': shelf(spec) },
});
const comment = (path) => `# yaml-language-server: $schema=${path}\n`;
const commented = (text, path = 'schemas/shelf.json') => ({ files: { [path]: CLOSED, 'app/a.yaml': text } });
const COMMENT = comment('../schemas/shelf.json');

describe('JSON schemas', () => {
  testRule(unknownCustomField, {
    "are found in a group's folder": { ...inFolder('shop.example/shelf_v1.json', '{«sise»: 1}'), severity: 'error' },
    'are found by kind and version alone': inFolder('shelf_v1.json', '{«sise»: 1}'),
    "are found by kubeconform's kind suffix": inFolder('master-standalone/shelf-shop-v1.json', '{«sise»: 1}'),
    'are not taken from another group': inFolder('other.example/shelf_v1.json', '{sise: 1}'),
    'leave an object open unless they close it': inFolder(
      'shelf_v1.json',
      '{sise: 1}',
      schemaWith({ properties: { size: {} } }),
    ),
    'are found by a comment': commented(`---\n${COMMENT}${shelf('{«sise»: 1}')}`),
    'are found by a comment above the first document, for that alone': commented(
      `${COMMENT}---\n${shelf('{«sise»: 1}')}---\n${shelf('{sise: 1}').replace('top', 'low')}`,
    ),
    'are not taken from a comment that was copied from another kind': commented(
      comment('../crate_v1.json') + shelf('{sise: 1}'),
      'crate_v1.json',
    ),
    'are never downloaded': commented(comment('https://example.com/schemas/shelf.json') + shelf('{sise: 1}')),
    'outrank the catalog': {
      files: {
        's.json': CLOSED,
        'a.yaml': `${comment('s.json')}apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\nspec: {size: 1}\n`,
      },
    },
  });

  const field = (schema, value, more = {}) =>
    inFolder('shelf_v1.json', `{a: ${value}}`, schemaWith({ properties: { a: schema } }, more));
  testRule(invalidCustomValue, {
    'follow $ref': field({ $ref: '#/$defs/size' }, '«big»', { $defs: { size: { type: 'integer' } } }),
    'survive a $ref to itself': field({ $ref: '#/$defs/a' }, 'big', { $defs: { a: { $ref: '#/$defs/a' } } }),
    'take a list of types': field({ type: ['string', 'null'] }, '«true»'),
    'take either type of a list': field({ type: ['string', 'integer'] }, '1'),
    'take const': field({ const: 'oak' }, '«pine»'),
  });
});
