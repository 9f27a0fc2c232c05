import assert from 'node:assert/strict';
import { join } from 'node:path';
import { folderWith, kubeproof } from '../support/cli';
import { configMap } from '../support/manifests';

const FORMATS = ['text', 'json', 'sarif', 'github', 'gitlab', 'junit', 'markdown'];
const report = (format, files = { 'my app/a.yaml': configMap('a', 'debug: yes') }) =>
  kubeproof(folderWith(files), ['check', '--format', format]).stdout;

describe('output formats', () => {
  it('json counts from 1', () => {
    const [{ rule, severity, file, range }] = JSON.parse(report('json')).findings;
    assert.deepEqual(
      [rule, severity, file, range],
      ['schema/wrong-type', 'error', 'my app/a.yaml', { start: { line: 6, column: 10 }, end: { line: 6, column: 13 } }],
    );
  });

  it('sarif names its rules and carries fixes', () => {
    const {
      version,
      runs: [
        {
          tool,
          results: [result],
        },
      ],
    } = JSON.parse(report('sarif'));
    const region = { startLine: 6, startColumn: 10, endLine: 6, endColumn: 13 };
    assert.deepEqual(
      [version, tool.driver.rules[result.ruleIndex].id, result.level],
      ['2.1.0', 'schema/wrong-type', 'error'],
    );
    assert.deepEqual(result.locations, [
      { physicalLocation: { artifactLocation: { uri: 'my%20app/a.yaml' }, region } },
    ]);
    assert.deepEqual(result.fixes[0].artifactChanges[0].replacements, [
      { deletedRegion: region, insertedContent: { text: '"yes"' } },
    ]);
  });

  it('github gives workflow commands', () => {
    assert.match(
      report('github'),
      /^::error file=my app\/a.yaml,line=6,endLine=6,col=10,endColumn=13,title=schema\/wrong-type::"debug" must/,
    );
  });

  it('gitlab gives equal findings fingerprints of their own', () => {
    const issues = JSON.parse(
      report('gitlab', { 'a.yaml': configMap('a', 'debug: yes').repeat(2).replace('yes\n', 'yes\n---\n') }),
    ).filter((issue) => issue.check_name === 'schema/wrong-type');
    assert.deepEqual(
      issues.map(({ location, severity }) => [location.path, location.lines.begin, severity]),
      [
        ['a.yaml', 6, 'critical'],
        ['a.yaml', 13, 'critical'],
      ],
    );
    assert.notEqual(issues[0].fingerprint, issues[1].fingerprint);
  });

  it('junit fails a test case for each error', () => {
    assert.match(
      report('junit'),
      /tests="2" failures="1"[^]*<testcase classname="my app\/a.yaml" name="schema\/wrong-type at 6:10".*<failure type="error"/,
    );
  });

  it("markdown keeps users' text within code, and fits into a comment", () => {
    const hostile = '``` ![x](https://example.com/x.png) @all #1';
    const output = report('markdown', { 'a`b.yaml': `${configMap('a', 'x: z')}${JSON.stringify(hostile)}: 1\n` });
    assert.deepEqual(output.split('\n\n').slice(2), [
      '**error** at ``a`b.yaml:7:1`` (`schema/unknown-field`)',
      `Unknown field \`\`\`\`"${hostile}"\`\`\`\` in ConfigMap.`,
      `\`\`\`\`\n"${hostile}": 1\n\`\`\`\`\n`,
    ]);
    const many = report('markdown', {
      'a.yaml': configMap('a', ...Array.from({ length: 900 }, (_, i) => `k${i}: yes`)),
    });
    assert.ok(many.length < 65_536);
    assert.match(many, /900 errors[^]*\n\d+ more entries did not fit here\.\n$/);
  });

  it('those that go to a file say on standard error what was checked, and nothing that a runner would obey', () => {
    const folder = folderWith({
      '##[error]a.yaml': 'apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: a }\n',
    });
    for (const format of ['sarif', 'gitlab', 'junit']) {
      assert.match(
        kubeproof(folder, ['check', '--format', format]).stderr,
        /^Not checked: .* \(# #\[error\]a.yaml\)\nChecked 1 file: no findings. .*\n$/,
      );
    }
  });

  it('those for code hosts name files from the top of the repository', () => {
    const below = join(folderWith({ '.git/HEAD': '', 'deploy/a.yaml': configMap('a', 'debug: yes') }), 'deploy');
    const namesWholePath = (format) => kubeproof(below, ['check', '--format', format]).stdout.includes('deploy/a.yaml');
    assert.deepEqual(FORMATS.filter(namesWholePath), ['sarif', 'github', 'gitlab']);
  });

  for (const format of FORMATS) {
    it(`${format} keeps hostile names as text`, () => {
      const hostile = '\u001b[2J\n::set-output name=x::<script>\u202e';
      const output = report(format, {
        [`${hostile}.yaml`]: `${configMap('a', 'x: z')}${JSON.stringify(hostile)}: 1 # \u001b[2J\n`,
      });
      assert.match(output, /unknown-field/);
      assert.ok(!output.includes('\u001b'));
      assert.doesNotMatch(output, /^::set-output/m);
      if (format === 'junit') assert.doesNotMatch(output, /<script>/);
      if (format === 'text') assert.doesNotMatch(output, /\u202e/);
    });
  }
});
