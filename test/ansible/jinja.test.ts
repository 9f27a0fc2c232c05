import assert from 'node:assert/strict';
import { parseJinja } from '../../server/src/ansible/jinja/parse';
import { readsIn } from '../../server/src/ansible/jinja/reads';
import { JinjaError } from '../../server/src/ansible/jinja/syntax';
import { templateOf } from '../../server/src/ansible/jinja/template';
import { dice } from '../support/random';

const VALID = [
  "{{ 'a' 'b' ~ c[1:] | ansible.utils.ipaddr('x') }}",
  "{{ a is version('1', '>') and b is divisibleby 3 and c is not in d }}",
  "{{ {'a': {'b': [1, 2,]}} }}{{ a.0.b }}{{ f(*a, k=1, **b) }}{{ -a ** 1_0.5e3 }}{{ () }}",
  '{%+ if a -%}{% elif b %}{% else %}{%- endif %}{{- a if b -}}',
  '{% for k, (a, b) in c if a recursive %}{% else %}{% endfor %}',
  '{% raw %}{{ {% {% endraw %}{# {{ #} }} %}',
  '{% set ns.x = 1 %}{% set a | trim %}x{% endset %}{% do a.append(1) %}',
  '{% macro m(a, b=1) %}{% endmacro %}{% call(x) m(1) %}{% endcall %}{% with a=1, b=2 %}{% endwith %}',
  "{% from 'a' import b as c with context %}{% include 'd' ignore missing %}{% filter indent(2) %}{% endfilter %}",
];
const INVALID = [
  "{{ 'it's' }}",
  '{{ }}',
  '{{ a b }}',
  '{{ a | }}',
  '{{ f(a }}',
  '{{ a) }}',
  '{{ a }',
  '${#a[@]}',
  '{{ .Name }}',
  '{{ a && b }}',
  '{% if a %}',
  '{% endif %}',
  '{% if a %}{% endfor %}',
  '{% for a %}{% endfor %}',
  '{% raw %}',
  '{{ {{ a }} }}',
];

describe('the Jinja parser', () => {
  for (const text of VALID) it(`takes ${text}`, () => assert.ok(Array.isArray(parseJinja(text))));
  for (const text of INVALID) it(`refuses ${text}`, () => assert.ok(parseJinja(text) instanceof JinjaError));

  it('gives a tree or a placed error for any damaged template', () => {
    const { below, pick } = dice(1);
    for (let i = 0; i < 3000; i++) {
      const whole = pick(VALID);
      const text =
        whole.slice(0, below(whole.length)) + pick(['', '(', '%}', "'", ',']) + whole.slice(below(whole.length + 1));
      const result = parseJinja(text);
      if (result instanceof JinjaError) assert.ok(result.start >= 0 && result.end <= text.length, text);
      else readsIn(templateOf('', text));
    }
  });
});

describe('the reads of a template', () => {
  const readsOf = (text) =>
    readsIn(templateOf('', text)).map(({ name, keys, use, hasDefault, guards }) =>
      [[name, ...keys].join('.'), use, hasDefault && 'default', guards.length > 0 && 'guarded']
        .filter(Boolean)
        .join(' '),
    );
  const CASES = {
    "{{ a | default([]) | join(',') }}": ['a list default'],
    '{{ a | default(b, c) }}': ['a print default', 'b print guarded', 'c other'],
    '{{ a.b[c].items() }}': ['c other', 'a.b.* map'],
    '{% for u in users if u.on %}{{ u.name | indent }}{% endfor %}': [
      'users loop',
      'users.[].on truth',
      'users.[].name text guarded',
    ],
    '{% set a = 1 %}{{ a }}{% if b is defined %}{{ b | bool }}{% endif %}': ['b presence', 'b bool guarded'],
    "{{ hostvars[h].ip }}{{ lookup('vars', 'x') }}": ['h other', 'ip print', 'hostvars.*.ip print', 'x other'],
    "{{ a | lower == 'yes' }}{{ 'b' }}{# {{ c }} #}": ['a words'],
  };
  for (const [text, reads] of Object.entries(CASES)) it(text, () => assert.deepEqual(readsOf(text), reads));
});
