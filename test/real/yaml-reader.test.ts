// Puts odd characters at every place of a manifest, and asks kubectl which of the results it can read.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { program } from '../../scripts/lib/programs';
import { folderWith, kubeproof } from '../support/cli';

const HEAD = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n';
const BODY = `  finalizers:
  - a.io/b
  - [c, "d"]
data:
  # note
  e: &f g

  h: "i
    j"
  k: |
    l

    m
  n: {o: p}
`;
const INSERTIONS = ['\t', '\t\n', '\t# c\n', '?', '.', ':', '\\/', "\\'", '\\ud83d\\ude00', '\u001b'];

describe("YAML as kubectl's reader takes it", () => {
  it('is never called unreadable when kubectl reads it, and seldom passed when kubectl refuses it', () => {
    const texts = INSERTIONS.flatMap((inserted) =>
      Array.from(BODY, (_, at) => HEAD + BODY.slice(0, at) + inserted + BODY.slice(at)),
    );
    const folder = folderWith(Object.fromEntries(texts.map((text, i) => [`${i}.yaml`, text])));
    const { stderr } = spawnSync(
      program('kubernetes-1.34', 'kubectl'),
      ['label', '--local', '--filename', '.', 'a=b'],
      { cwd: folder, encoding: 'utf8' },
    );
    const refused = new Set(Array.from(stderr.matchAll(/error parsing (\d+\.yaml)/g), ([, file]) => file));
    const { findings } = JSON.parse(kubeproof(folder, ['check', '--format', 'json']).stdout);
    const filesOf = (rules) => new Set(findings.filter(({ rule }) => rules.test(rule)).map(({ file }) => file));
    const [stricter, unreadable] = [filesOf(/^yaml\/unreadable-in-go/), filesOf(/^yaml\/(syntax|unreadable-in-go)/)];
    const shown = (files) => files.map((file) => texts[parseInt(file, 10)].slice(HEAD.length));

    assert.ok(stricter.size > 100);
    assert.deepEqual(shown([...unreadable].filter((file) => !refused.has(file))), []);
    const missed = shown([...refused].filter((file) => !unreadable.has(file)));
    assert.ok(missed.length < refused.size / 25, missed.join('\n'));
  });
});
