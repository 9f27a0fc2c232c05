import assert from 'node:assert/strict';
import { traceInto } from '../../../server/src/deploy/helm/chart/trace';
import { literalDialect } from '../../../server/src/text/dialects';
import { Source } from '../../../server/src/text/source';

/** The «marked» text of the output is traced to the «marked» text of the template. */
const CASES = {
  'a key before an action': ['a:\n  «name»: {{ .x }}\n', 'a:\n  «name»: web\n'],
  'a value with literal parts': ['image: «"{{ .a }}:{{ .b }}"»\n', 'image: «"web:1"»\n'],
  'a key that stands under several parents': [
    'a:\n  name: {{ .x }}\nb:\n  name: «{{ .y }}»\n',
    'a:\n  name: one\nb:\n  name: «two»\n',
  ],
  'the branch that was taken': ['{{ if .x }}\nmode: a\n{{ else }}\nmode: «b»\n{{ end }}\n', 'mode: «b»\n'],
  'the right item of a list': [
    'env:\n- name: A\n  value: {{ .a }}\n- name: B\n  value: «{{ .b }}»\n',
    'env:\n- name: B\n  value: «2»\n',
  ],
  'a later round of a loop': [
    'data:\n{{- range .x }}\n  - name: {{ .a }}\n    value: «{{ .b }}»\n{{- end }}\n',
    'data:\n  - name: a\n    value: 1\n  - name: b\n    value: «2»\n',
  ],
  'an inserted block': [
    'env:\n  - name: A\n    value: {{ .a }}\n«{{ toYaml .more | indent 2 }}»\n',
    'env:\n  - name: A\n    value: 1\n  - name: B\n    value: «2»\n',
  ],
  'a block inserted after its key': [
    'spec:\n  «resources: {{- toYaml .r | nindent 4 }}»\n',
    'spec:\n  resources:\n    limits:\n      cpu: «x»\n',
  ],
  'the right document': ['apiVersion: v1\nkind: A\n---\napiVersion: «v1»\nkind: B\n', 'apiVersion: «v1»\nkind: B\n'],
  'a line after a comment of several lines': ['{{/*\na: 1\n*/}}\r\na: «1»\r\n', 'a: «1»\n'],
  'a template that is one include': ['«{{ include "all" . }}»\n', 'kind: A\nspec:\n  a: «1»\n'],
};

describe('tracing rendered text', () => {
  for (const [title, [template, rendered]] of Object.entries(CASES)) {
    it(`finds ${title}`, () => {
      const plain = (text) => text.replace(/[«»]/g, '');
      const marks = (text) => [text.indexOf('«'), text.indexOf('»') - 1];
      const { toHost } = traceInto(new Source('a.yaml', plain(template), literalDialect), plain(rendered));
      assert.deepEqual(marks(rendered).map(toHost), marks(template));
    });
  }
});
