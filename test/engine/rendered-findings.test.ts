// Where findings in a chart's output are put. The output is given here, so no helm is needed.
import assert from 'node:assert/strict';
import { helmRuns } from '../../server/src/deploy/helm/chart/rendered';
import { releaseRenderer } from '../../server/src/deploy/helm/store';
import { ruleSet, RuleSet } from '../../server/src/engine/rule-set';
import { pathsInFocus } from '../../server/src/project/files';
import { bootstrapped, sync } from '../support/gitops';
import { configMap, object, together } from '../support/objects';
import { probe } from '../support/probe';
import { helmRelease, withChart } from '../support/releases';
import { nameOf, ROOT, workspaceOf } from '../support/workspace';

/** Reports each value that contains "bad", and each key that is "bad". */
function reportBad({ resource, report }) {
  const visit = (node) => {
    if (node.text.includes('bad')) report(node, 'Bad.');
    if (node.name === 'bad') report(node.key, 'Bad.');
    node.children.forEach(visit);
  };
  if (resource.kind === 'ConfigMap') visit(resource.root);
}

describe('a finding in what a release prints', () => {
  /** `print` stands for the chart: it gets the release's values, or none. */
  function findingsFor(print, { rule = probe(reportBad), files = {}, rest = '' } = {}) {
    const workspace = workspaceOf({ 'apps/shop.yaml': helmRelease('debug: true', rest), ...files }, { rules: [rule] });
    withChart()(workspace.db);
    workspace.db.set(releaseRenderer, (request) => {
      const printed = print(JSON.parse(request).values);
      return typeof printed === 'string' ? { output: printed } : printed;
    });
    return workspace.allFindings().map(({ severity, message }) => `${severity} ${message}`);
  }
  const mode = (value) => configMap('shop/app', `mode: ${value}`);
  const CAUSED = 'error Bad. (With these values, the chart prints this in ConfigMap "app" at data.mode.)';
  const INHERENT = 'info Bad. (The chart prints this in ConfigMap "app" at data.mode.)';

  it('keeps its severity if the values cause it', () =>
    assert.deepEqual(
      findingsFor(({ debug }) =>
        together(mode(debug ? 'bad' : 'good'), object('v1', 'Other', 'a', 'data: {mode: bad}')),
      ),
      [CAUSED],
    ));

  it('is a note if the chart has it with its own defaults too', () =>
    assert.deepEqual(
      findingsFor(() => together(configMap('shop/first'), mode('bad'))),
      [INHERENT],
    ));

  it('is a note if the chart does not render with its defaults', () => {
    for (const refusal of [{ error: 'required' }, { obstacle: 'it took too long' }])
      assert.deepEqual(
        findingsFor(({ debug }) => (debug ? mode('bad') : { output: '', ...refusal })),
        [INHERENT],
      );
  });

  it('is held against every item of the list that the defaults print', () => {
    const listing = (items) => object('v1', 'ConfigMap', 'shop/app', `list: [${items}]`);
    assert.deepEqual(
      findingsFor(({ debug }) => listing(debug ? 'bad, bad-too' : 'good, bad')),
      [
        'info Bad. (The chart prints this in ConfigMap "app" at list[0].)',
        'error Bad. (With these values, the chart prints this in ConfigMap "app" at list[1].)',
      ],
    );
  });

  it('names a key by its path', () =>
    assert.deepEqual(
      findingsFor(() => configMap('shop/app', 'bad: x')),
      ['info Bad. (The chart prints this in ConfigMap "app" at data.bad.)'],
    ));

  it('is a note if values that are out of view or unknown may have a part in it', () => {
    const releases = [
      helmRelease('debug: true', 'valuesFrom: [{kind: Secret, name: elsewhere}]'),
      helmRelease('debug: true\nservice: {type: "${TYPE}"}'),
    ];
    const rule = probe(reportBad, { acceptsFragments: true });
    for (const text of releases)
      assert.deepEqual(
        findingsFor(({ debug }) => mode(debug ? 'bad' : 'good'), { rule, files: { 'apps/shop.yaml': text } }),
        [INHERENT],
      );
  });

  it('is a note if it is about what gets deployed, which may rest on what the cluster serves', () =>
    assert.deepEqual(
      findingsFor(({ debug }) => mode(debug ? 'bad' : 'good'), { rule: probe(reportBad, { id: 'deploy/probe' }) }),
      [INHERENT],
    ));

  it('is caused by the values if they change a deep value, or the keys of a mapping', () => {
    const deep = (inner) => object('v1', 'ConfigMap', 'shop/app', `a: {b: {${inner}}}`);
    for (const [given, plain, path] of [
      ['c: bad', 'c: good', 'a.b.c'],
      ['bad: {c: x}', 'bad: {d: x}', 'a.b.bad'],
    ])
      assert.deepEqual(
        findingsFor(({ debug }) => deep(debug ? given : plain)),
        [CAUSED.replace('data.mode', path)],
      );
  });

  it('is a note if the chart has it deep within an object with its own defaults too', () =>
    assert.deepEqual(
      findingsFor(() => object('v1', 'ConfigMap', 'shop/app', 'a: {b: {c: bad}}')),
      [INHERENT.replace('data.mode', 'a.b.c')],
    ));

  it('names only the object, if it is about the whole of one that may have no name', () => {
    const rule = probe(({ resource: { root }, report }) => report(root.source.span(0, 0), 'Bad.'), {
      kinds: ['ConfigMap'],
    });
    assert.deepEqual(
      findingsFor(() => '# note\napiVersion: v1\nkind: ConfigMap\n', { rule }),
      ['info Bad. (The chart prints this in ConfigMap "".)'],
    );
  });

  it('is dropped if it is only advice', () => {
    const countAt = (severity) => findingsFor(() => mode('bad'), { rule: probe(reportBad, { severity }) }).length;
    assert.deepEqual(['warning', 'info', 'hint'].map(countAt), [1, 0, 0]);
  });

  it('leaves the findings in written objects as they are', () =>
    assert.deepEqual(
      findingsFor(() => mode('bad'), {
        files: { 'apps/shop.yaml': together(helmRelease('debug: true'), mode('bad')) },
      }).sort(),
      ['error Bad.', INHERENT],
    ));

  it('has the manifests of its folder for neighbours in a cluster', () => {
    const rule = probe(({ resource, scope, report }) => {
      const names = scope.neighbours('ConfigMap').map(({ name }) => name);
      if (resource.kind === 'ConfigMap') report(resource.location, `${resource.name}: ${names.join(' ')}.`);
    });
    const files = {
      ...bootstrapped('cluster'),
      'cluster/syncs.yaml': together(sync('apps', './apps'), sync('db', './db')),
      'apps/written.yaml': configMap('shop/written'),
      'db/far.yaml': configMap('shop/far'),
    };
    const seen = findingsFor(() => mode('fast'), { rule, files }).map((text) => /^\w+ (.*?)\./.exec(text)![1]);
    assert.deepEqual(seen.filter((text) => !text.startsWith('written')).sort(), ['app: app written', 'far: far']);
  });
});

describe('a finding in a template of a chart', () => {
  const header = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app\ndata:\n';

  function workspaceWith(template, printed, values, severity = 'error') {
    const workspace = workspaceOf(
      {
        'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
        'chart/values.yaml': values,
        'chart/templates/a.yaml': `${header}  ${template}\n`,
      },
      { rules: [probe(reportBad, { severity })] },
    );
    const output = `---\n# Source: shop/templates/a.yaml\n${header}  ${printed}\n`;
    workspace.db.set(helmRuns, new Map([[`${ROOT}/chart`, { output, hasChosenValues: true }]]));
    workspace.checkAll();
    return workspace;
  }

  /** In `values`, the value or key that the finding leads to stands between « and ». */
  const cases = {
    'the value that its line names': ['mode: {{ .Values.db.level }}', 'mode: bad', 'other: bad\ndb:\n  level: «bad»\n'],
    'the value of its own line': [
      'a: {{ .Values.a }}\n  mode: {{ .Values.b }}',
      'a: x\n  mode: bad',
      'a: bad\nb: «bad»\n',
    ],
    'a value of another name below the one that is named': ['mode: {{ first .Values.b }}', 'mode: bad', 'b: [«bad»]\n'],
    'the value that is a part of it': ['mode: {{ .Values.a }}-{{ .Values.b }}x', 'mode: bad-x', 'a: «bad»\nb: ""\n'],
    'the value of the same name, if its line names none': ['mode: {{ .x }}', 'mode: bad', 'a: bad\nb: {mode: «bad»}\n'],
    'the value below the one that is named': ['{{ toYaml .Values.b }}', 'mode: bad', 'mode: bad\nb: {mode: «bad»}\n'],
    'the anchor, not its alias': ['mode: {{ .x }}', 'mode: bad', 'a: &a {mode: «bad»}\nb: *a\n'],
    'the key that it prints': ['{{ toYaml .Values.b }}', 'bad: x', 'b: {good: x, «bad»: x}\n'],
    'no key that the template spells': ['bad: {{ .Values.bad }}', 'bad: x', 'bad: x\n'],
    'no value if the template spells it': ['mode: bad', 'mode: bad', 'mode: bad\n'],
    'no value of another name that its line does not name': ['mode: {{ .x }}', 'mode: bad', 'a: bad\n'],
    'no value if two fit': ['mode: {{ .x }}', 'mode: bad', 'a: {mode: bad}\nb: {mode: bad}\n'],
  };
  for (const [title, [template, printed, marked]] of Object.entries(cases))
    it(`leads to ${title}`, () => {
      const findings = workspaceWith(template, printed, marked.replace(/[«»]/g, '')).findingsIn(
        `${ROOT}/chart/templates/a.yaml`,
      );
      assert.deepEqual(
        findings.map(({ related }) => related.map(({ file, start }) => `${nameOf(file)} ${start}`)),
        [marked.includes('«') ? [`chart/values.yaml ${marked.indexOf('«')}`] : []],
      );
    });

  it('stays in the template if it is only advice', () =>
    assert.deepEqual(
      workspaceWith('mode: {{ .Values.a }}', 'mode: bad', 'a: bad\n', 'hint')
        .allFindings()
        .map(({ file }) => nameOf(file)),
      ['chart/templates/a.yaml'],
    ));

  it('leads to no value if it marks nothing', () => {
    const workspace = workspaceWith('mode: {{ .Values.a }}', 'mode: ""', 'a: ""\n');
    workspace.db.set(
      ruleSet,
      new RuleSet([probe(({ resource, report }) => report(resource.root.at('data', 'mode'), ''))]),
    );
    assert.deepEqual(
      workspace.allFindings().map(({ related }) => related),
      [[]],
    );
  });

  it('brings a note on the default that the template prints', () => {
    const notesFor = (template) =>
      workspaceWith(template, 'mode: bad', 'mode: bad\n')
        .findingsIn(`${ROOT}/chart/values.yaml`)
        .map(({ severity, start, related }) => `${severity} ${start} ${related[0].message}`);
    assert.deepEqual(['mode: {{ .Values.mode }}', 'mode: bad'].map(notesFor), [
      ['info 6 The template that prints it'],
      [],
    ]);
  });

  describe('in values.yaml', () => {
    function severitiesFor(severity, { isOpen = false, comment = '' } = {}) {
      const workspace = workspaceWith(`${comment}mode: {{ .Values.a }}`, 'mode: bad', 'a: bad\n', severity);
      if (isOpen) workspace.db.set(pathsInFocus, [`${ROOT}/chart/values.yaml`]);
      return workspace
        .allFindings()
        .flatMap((finding) => (finding.file.endsWith('/values.yaml') ? finding.severity : []));
    }

    it('is a note for a warning, and nothing for advice', () =>
      assert.deepEqual([severitiesFor('warning'), severitiesFor('info')], [['info'], []]));

    it('keeps its severity while that is open', () =>
      assert.deepEqual(
        ['error', 'hint'].map((severity) => severitiesFor(severity, { isOpen: true })),
        [['error'], ['hint']],
      ));

    it('is not shown if a comment in the template silences it', () =>
      assert.deepEqual(severitiesFor('error', { comment: '# kubeproof-disable-next-line test/probe\n  ' }), []));
  });

  it('is marked in values.yaml too while that is open', () => {
    const workspace = workspaceWith('mode: {{ .Values.a }}', 'mode: bad', 'a: bad\n');
    workspace.db.set(pathsInFocus, [`${ROOT}/chart/values.yaml`]);
    const places = workspace
      .allFindings()
      .map(({ file, related }) => `${nameOf(file)}: ${related.map(({ message }) => message).join()}`);
    assert.deepEqual(places.sort(), [
      'chart/templates/a.yaml: The value',
      'chart/values.yaml: The template that prints it',
    ]);
  });
});
