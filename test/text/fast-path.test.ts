import assert from 'node:assert/strict';
import { kubectlDialect } from '../../server/src/text/dialects';
import { Source } from '../../server/src/text/source';
import { parseQuickly } from '../../server/src/text/yaml/fast-path';
import { parseYaml } from '../../server/src/text/yaml/parse';
import { parseWithLibrary } from '../../server/src/text/yaml/reference';
import { sampleYaml } from '../support/yaml-samples';

// For a longer run: FUZZ_RUNS=2000000 npx mocha --timeout 0 test/text/fast-path.test.ts
const RUNS = Number(process.env.FUZZ_RUNS ?? 20_000);

function outline(node) {
  if (!node) return undefined;
  const { kind, style, start, end, text, name, keyStart, keyEnd, traits } = node;
  return [
    kind,
    style,
    start,
    end,
    text,
    name,
    keyStart,
    keyEnd,
    traits,
    node.parent?.start,
    node.children.map(outline),
  ];
}

const summary = ({ root, problems, repeatedKeys }) =>
  JSON.stringify([outline(root), problems.map(({ message }) => message), repeatedKeys.length]);

describe('the YAML fast path', () => {
  it('reads what it accepts as the reference parser does, and nothing makes either throw', () => {
    let accepted = 0;
    const differences: string[] = [];
    for (let seed = 0; seed < RUNS && differences.length < 12; seed++) {
      for (const { source } of parseYaml('/a.yaml', sampleYaml(seed), kubectlDialect)) {
        const quick = parseQuickly(source);
        if (quick) accepted++;
        if (quick && summary(quick) !== summary(parseWithLibrary(source))) differences.push(source.text);
      }
    }
    assert.deepEqual(differences, []);
    assert.ok(accepted > RUNS / 3, `it accepted only ${accepted} documents`);
  });

  it('accepts an everyday manifest', () => {
    const text = [
      '--- # first',
      'kind: Pod',
      'metadata:',
      '  labels: {app: web, "a/b": \'c\'}',
      '  notes: |',
      '    one',
      '',
      '      two',
      'spec:',
      '  containers:',
      '  - name: web # main',
      '    args: ["--listen=:80", -v]',
      '    about: folded over',
      '      two lines',
      '    env:',
      '',
    ].join('\r\n');
    assert.deepEqual(parseQuickly(new Source('/a.yaml', text, kubectlDialect))?.root?.toJSON(), {
      kind: 'Pod',
      metadata: { labels: { app: 'web', 'a/b': 'c' }, notes: 'one\n\n  two\n' },
      spec: { containers: [{ name: 'web', args: ['--listen=:80', '-v'], about: 'folded over two lines', env: null }] },
    });
  });
});
