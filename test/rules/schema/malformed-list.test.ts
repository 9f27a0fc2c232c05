import { malformedList } from '../../../server/src/rules/schema/malformed-list';
import { testRule } from '../../support/rule-tester';

const SETTINGS = '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}';
const list = (body, apiVersion = 'v1') => ({ 'a.yaml': `apiVersion: ${apiVersion}\nkind: List\n${body}\n` });

testRule(malformedList, {
  'mends the key of a Template': { files: list(`«objects»: [${SETTINGS}]`), fixed: list(`items: [${SETTINGS}]`) },
  'refuses one object in place of the list': { files: list(`«items»: ${SETTINGS}`), message: /not a mapping/ },
  'refuses an item that is text': { files: list(`items: [«settings.yaml», ${SETTINGS}]`) },
  'refuses an item without a header': { files: list('items:\n  - «metadata»: {name: a}'), message: /kind not set/ },
  'takes an empty list': { files: list('items: []') },
  'leaves placeholders alone': { files: list('items:\n  - ${FIRST}') },
  "leaves another group's List alone": { files: list('metadata: {name: a}\nspec: {}', 'tasks.example.com/v1') },
});
